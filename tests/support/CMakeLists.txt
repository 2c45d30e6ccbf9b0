solocron_library(test_main main solocron_base Qt6::Test)
target_include_directories(solocron_test_main PUBLIC ${PROJECT_SOURCE_DIR}/tests)
set_source_files_properties(main/paths.cpp PROPERTIES
    SKIP_UNITY_BUILD_INCLUSION ON
    COMPILE_DEFINITIONS "SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\";BINARY_DIR=\"${PROJECT_BINARY_DIR}\"")

solocron_subfolders()
