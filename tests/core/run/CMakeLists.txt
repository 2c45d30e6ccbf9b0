solocron_tests(run solocron_run solocron_test_http)

add_executable(test-run-host)
solocron_sources(test-run-host host)
target_link_libraries(test-run-host PRIVATE solocron_run)
set_target_properties(test-run-host PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test-bin)
add_dependencies(test-run test-run-host)
