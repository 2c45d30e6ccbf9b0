solocron_library(test_servers . solocron_redis)
target_include_directories(solocron_test_servers PUBLIC ${PROJECT_SOURCE_DIR}/tests)
