# `cpack` in the build folder makes one Debian package for each component.
# The default is in the reserved domain .invalid, which nobody can own.
set(SOLOCRON_PACKAGE_CONTACT "Solocron <packages@solocron.invalid>"
    CACHE STRING "The packages' Maintainer, as Name <address>")
set(debian ${PROJECT_SOURCE_DIR}/resources/packaging/debian)

set(CPACK_GENERATOR DEB)
set(CPACK_SOURCE_GENERATOR TGZ)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT ${SOLOCRON_PACKAGE_CONTACT})
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION admin)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
set(same_version "(= ${PROJECT_VERSION})")

set(CPACK_DEBIAN_NODE_PACKAGE_NAME solocron)
set(CPACK_DEBIAN_NODE_DESCRIPTION "The node and the command line. Redis decides which node runs each firing.")
set(CPACK_DEBIAN_NODE_PACKAGE_DEPENDS "adduser, tzdata")
set(CPACK_DEBIAN_NODE_PACKAGE_RECOMMENDS ca-certificates)
set(CPACK_DEBIAN_NODE_PACKAGE_SUGGESTS redis-server)
set(CPACK_DEBIAN_NODE_PACKAGE_CONTROL_EXTRA ${debian}/conffiles ${debian}/postinst ${debian}/prerm ${debian}/postrm)

set(CPACK_DEBIAN_DESKTOP_PACKAGE_NAME solocron-desktop)
set(CPACK_DEBIAN_DESKTOP_DESCRIPTION "The dashboard, which shows and steers jobs, nodes and locks.")
set(CPACK_DEBIAN_DESKTOP_PACKAGE_DEPENDS "solocron ${same_version}, qt6-qpa-plugins")
set(CPACK_DEBIAN_DESKTOP_PACKAGE_RECOMMENDS redis-server)

set(CPACK_DEBIAN_LIBRARY_PACKAGE_NAME libsolocron${PROJECT_VERSION_MAJOR})
set(CPACK_DEBIAN_LIBRARY_DESCRIPTION "The library for programs that embed a node.")
set(CPACK_DEBIAN_LIBRARY_PACKAGE_SECTION libs)
# That package has the guard.
set(CPACK_DEBIAN_LIBRARY_PACKAGE_DEPENDS "solocron ${same_version}")
set(CPACK_DEBIAN_LIBRARY_PACKAGE_CONTROL_EXTRA ${debian}/triggers)
set(CPACK_POST_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/drop_ldconfig_scripts.cmake)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")

set(CPACK_DEBIAN_HEADERS_PACKAGE_NAME libsolocron-dev)
set(CPACK_DEBIAN_HEADERS_DESCRIPTION "Headers and CMake files for programs that embed a node.")
set(CPACK_DEBIAN_HEADERS_PACKAGE_SECTION libdevel)
set(CPACK_DEBIAN_HEADERS_PACKAGE_DEPENDS "${CPACK_DEBIAN_LIBRARY_PACKAGE_NAME} ${same_version}")

string(TIMESTAMP package_date "%a, %d %b %Y %H:%M:%S +0000" UTC)
configure_file(${debian}/changelog.in changelog @ONLY)
execute_process(COMMAND gzip -9nf ${PROJECT_BINARY_DIR}/changelog COMMAND_ERROR_IS_FATAL ANY)
get_cmake_property(components COMPONENTS)
foreach(component IN LISTS components)
    string(TOUPPER ${component} key)
    install(FILES ${PROJECT_BINARY_DIR}/changelog.gz
        DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/${CPACK_DEBIAN_${key}_PACKAGE_NAME}
        COMPONENT ${component} EXCLUDE_FROM_ALL)
endforeach()

include(CPack)
