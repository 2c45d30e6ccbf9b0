solocron_library(client . solocron_store solocron_job tomlplusplus::tomlplusplus)
