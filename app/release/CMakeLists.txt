solocron_program(solocron-release . solocron_store)
