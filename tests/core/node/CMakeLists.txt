solocron_tests(node solocron_node solocron_test_cluster solocron_test_http)
target_compile_definitions(test-node PRIVATE
    FAKETIME_LIBRARY="/usr/lib/${CMAKE_LIBRARY_ARCHITECTURE}/faketime/libfaketimeMT.so.1")
