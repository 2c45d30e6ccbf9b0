solocron_library(job . solocron_base)
