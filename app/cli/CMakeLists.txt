solocron_program(solocron . solocron_api solocron_client CLI11::CLI11
    $<TARGET_NAME_IF_EXISTS:solocron_node> $<TARGET_NAME_IF_EXISTS:solocron_run>)
target_include_directories(solocron PRIVATE ${PROJECT_SOURCE_DIR}/app)
