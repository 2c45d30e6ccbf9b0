solocron_library(test_http . Qt6::Network)
target_include_directories(solocron_test_http PUBLIC ${PROJECT_SOURCE_DIR}/tests)
solocron_unoptimised(solocron_test_http)
