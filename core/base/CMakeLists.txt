solocron_library(base . Qt6::Core QCoro6::Core)
