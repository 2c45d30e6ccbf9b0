solocron_library(job . solocron_schedule tomlplusplus::tomlplusplus)
