# Runs after CPack, which gives a library's package scripts that call ldconfig, and has no option against that.
# Debian asks for a trigger in their place.
set(package ${CPACK_PACKAGE_FILES})
list(FILTER package INCLUDE REGEX "/${CPACK_DEBIAN_LIBRARY_PACKAGE_NAME}_[^/]*\\.deb$")
if(package)
    set(tree ${package}.unpacked)
    execute_process(COMMAND dpkg-deb --raw-extract ${package} ${tree} COMMAND_ERROR_IS_FATAL ANY)
    file(REMOVE ${tree}/DEBIAN/postinst ${tree}/DEBIAN/postrm)
    execute_process(COMMAND dpkg-deb --root-owner-group --build ${tree} ${package}
        OUTPUT_QUIET COMMAND_ERROR_IS_FATAL ANY)
endif()
