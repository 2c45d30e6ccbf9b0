solocron_program(solocron-bench-queuer .)
target_link_libraries(solocron-bench-queuer PRIVATE solocron::solocron)
