solocron_library(node . solocron_store solocron_client solocron_run ${PROMETHEUS_LIBRARY})
add_dependencies(solocron_node solocron-release)
