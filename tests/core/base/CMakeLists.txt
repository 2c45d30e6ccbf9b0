solocron_tests(base)
