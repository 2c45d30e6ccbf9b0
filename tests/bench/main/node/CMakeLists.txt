solocron_program(solocron-bench-node .)
target_link_libraries(solocron-bench-node PRIVATE solocron::solocron)
