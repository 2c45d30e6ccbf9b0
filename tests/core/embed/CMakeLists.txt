solocron_tests(embed solocron::solocron solocron_test_cluster)
target_compile_definitions(test-embed PRIVATE SOLOCRON_MANUAL="${PROJECT_BINARY_DIR}/man/solocron")

add_subdirectory(${PROJECT_SOURCE_DIR}/resources/examples/embedded example)

# Unlike the project's own code, it has Qt's keywords, as most Qt programs do.
add_executable(test-embed-host host/main.cpp)
target_link_libraries(test-embed-host PRIVATE solocron::solocron Qt6::Core)

set_target_properties(test-embed-host solocron-example PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test-bin)
add_dependencies(test-embed test-embed-host solocron-example solocron-manual)
