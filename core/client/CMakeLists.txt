solocron_library(client . solocron_job tomlplusplus::tomlplusplus)
