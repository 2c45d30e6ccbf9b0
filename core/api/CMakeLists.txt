# Only `solocron serve` needs this, so a build of the library alone does without libmicrohttpd.
if(NOT SOLOCRON_PROGRAMS)
    return()
endif()
solocron_library(api . solocron_client Qt6::Network ${MICROHTTPD_LIBRARY} GnuTLS::GnuTLS)

set(document_file ${PROJECT_SOURCE_DIR}/resources/api/openapi.json)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${document_file})
file(READ ${document_file} document)
file(CONFIGURE OUTPUT openapi.inc CONTENT "R\"json(@document@)json\"\n" @ONLY)
target_include_directories(solocron_api PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
