solocron_tests(desktop solocron_test_ui)
add_dependencies(test-desktop solocron-desktop)
