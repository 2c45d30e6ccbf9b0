# Static and never sanitized, since it is started hundreds of times a second.
solocron_program(solocron-witness witness)
target_compile_options(solocron-witness PRIVATE -fno-sanitize=all)
target_link_options(solocron-witness PRIVATE -fno-sanitize=all -static)

# It sees only the public headers, and no Qt.
solocron_program(solocron-host host)
target_link_libraries(solocron-host PRIVATE solocron_embed)

solocron_library(faults harness solocron_client solocron_test_cluster)
target_compile_definitions(solocron_faults PRIVATE FAKETIME_LIBRARY="${SOLOCRON_FAKETIME}")
solocron_unoptimised(solocron_faults)
add_dependencies(solocron_faults solocron-witness solocron-host solocron-guard solocron-release)

solocron_program(solocron-faults program solocron_faults CLI11::CLI11)
solocron_unoptimised(solocron-faults)
solocron_tests(faults solocron_faults)
