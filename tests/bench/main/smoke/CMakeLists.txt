solocron_tests(bench)
target_sources(test-bench PRIVATE ../starts.cpp ../timing.cpp)
add_dependencies(test-bench solocron-bench)
