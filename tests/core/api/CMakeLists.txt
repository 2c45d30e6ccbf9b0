solocron_tests(api solocron_test_cluster)
add_dependencies(test-api solocron)
