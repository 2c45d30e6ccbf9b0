solocron_tests(cli solocron_test_cluster)
add_dependencies(test-cli solocron)
