solocron_library(base . Qt6::Core QCoro6::Core)
target_link_libraries(solocron_base PRIVATE Qt6::Network)
