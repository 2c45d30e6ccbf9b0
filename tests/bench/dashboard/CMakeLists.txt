if(SOLOCRON_DESKTOP)
    solocron_program(solocron-bench-dashboard . solocron_ui_window solocron_redis)
    add_dependencies(solocron-bench-dashboard solocron solocron-guard)
endif()
