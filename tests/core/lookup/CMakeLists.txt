# core/client/lookup reads what the scripts wrote, over days. So these borrow the store's Redis with a settable clock.
solocron_tests(lookup solocron_client solocron_node solocron_test_servers)
target_sources(test-lookup PRIVATE ../store/rig.cpp)
