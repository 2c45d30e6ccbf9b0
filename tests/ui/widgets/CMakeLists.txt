solocron_tests(ui-widgets solocron_test_ui)
