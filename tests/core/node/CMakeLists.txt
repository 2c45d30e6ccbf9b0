solocron_tests(node solocron_node solocron_test_cluster solocron_test_http)
target_compile_definitions(test-node PRIVATE FAKETIME_LIBRARY="${SOLOCRON_FAKETIME}")
