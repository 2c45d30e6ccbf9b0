solocron_library(store . solocron_job solocron_redis)

set(lua_folder ${PROJECT_SOURCE_DIR}/resources/lua)
file(GLOB_RECURSE lua_files CONFIGURE_DEPENDS ${lua_folder}/*.lua)
add_custom_command(OUTPUT lua_sources.inc
    COMMAND ${CMAKE_COMMAND} -DFOLDER=${lua_folder} -DOUTPUT=lua_sources.inc
        -P ${PROJECT_SOURCE_DIR}/cmake/embed_lua.cmake
    DEPENDS ${lua_files} ${PROJECT_SOURCE_DIR}/cmake/embed_lua.cmake)
target_sources(solocron_store PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/lua_sources.inc)
target_include_directories(solocron_store PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
# Editing a script then recompiles only this file.
set_source_files_properties(scripts.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
