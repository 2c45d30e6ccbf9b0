solocron_program(solocron-bench . solocron_test_servers solocron_store CLI11::CLI11)
add_dependencies(solocron-bench solocron solocron-bench-node solocron-bench-queuer)

solocron_subfolders()
