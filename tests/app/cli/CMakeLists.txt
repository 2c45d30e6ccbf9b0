solocron_tests(cli solocron_test_cluster solocron_test_http)
add_dependencies(test-cli solocron)
