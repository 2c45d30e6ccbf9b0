solocron_library(run . solocron_job Qt6::Network Threads::Threads)
target_compile_definitions(solocron_run PRIVATE SOLOCRON_INSTALLED_BIN="${CMAKE_INSTALL_FULL_BINDIR}")
add_dependencies(solocron_run solocron-guard)
