add_library(solocron_embed SHARED)
add_library(solocron::solocron ALIAS solocron_embed)
solocron_sources(solocron_embed .)
target_link_libraries(solocron_embed PRIVATE solocron_node)
target_include_directories(solocron_embed PUBLIC
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/core/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
# Only the public headers' names are exported, so a program's own toml++ or `solocron::Error` cannot clash.
target_link_options(solocron_embed PRIVATE
    LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map LINKER:--as-needed LINKER:-z,nodelete)
set_target_properties(solocron_embed PROPERTIES
    OUTPUT_NAME solocron
    EXPORT_NAME solocron
    VERSION ${PROJECT_VERSION}
    SOVERSION ${PROJECT_VERSION_MAJOR}
    LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
