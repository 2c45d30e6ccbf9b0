# The components are the Debian packages: node, desktop, library and headers.
include(CMakePackageConfigHelpers)
set(packaging ${PROJECT_SOURCE_DIR}/resources/packaging)

function(solocron_install_program name component)
    set(pages ${PROJECT_BINARY_DIR}/man/${name})
    set(manual ${pages}/${name}.1.gz)
    add_custom_command(OUTPUT ${manual}
        COMMAND ${packaging}/write-manual $<TARGET_FILE:${name}> ${pages}
        DEPENDS ${name} ${packaging}/write-manual ${packaging}/manual.h2m
        VERBATIM)
    add_custom_target(${name}-manual ALL DEPENDS ${manual})
    add_dependencies(solocron_programs ${name} ${name}-manual)
    install(TARGETS ${name} COMPONENT ${component})
    install(DIRECTORY ${pages}/ DESTINATION ${CMAKE_INSTALL_MANDIR}/man1 COMPONENT ${component})
    install(FILES ${packaging}/completion.bash RENAME ${name}
        DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions COMPONENT ${component})
endfunction()

# What scripts/build makes: all that is installed, and no tests or benchmarks.
add_custom_target(solocron_programs)
add_dependencies(solocron_programs solocron-guard solocron-release solocron_embed)
install(TARGETS solocron-guard solocron-release COMPONENT node)
install(TARGETS solocron_embed EXPORT solocron LIBRARY COMPONENT library NAMELINK_COMPONENT headers)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/solocron)
write_basic_package_version_file(solocronConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(EXPORT solocron FILE solocronConfig.cmake NAMESPACE solocron::
    DESTINATION ${package_folder} COMPONENT headers)
install(FILES ${PROJECT_BINARY_DIR}/solocronConfigVersion.cmake DESTINATION ${package_folder} COMPONENT headers)
install(DIRECTORY core/include/solocron TYPE INCLUDE COMPONENT headers)

if(SOLOCRON_PROGRAMS)
    solocron_install_program(solocron node)
    configure_file(cmake/install_service.cmake.in install_service.cmake @ONLY)
    install(SCRIPT ${PROJECT_BINARY_DIR}/install_service.cmake COMPONENT node)
    install(DIRECTORY resources/monitoring/ DESTINATION ${CMAKE_INSTALL_DATADIR}/solocron COMPONENT node)
    install(DIRECTORY docs/ resources/examples TYPE DOC COMPONENT node)
    foreach(helper guard release)
        install(FILES ${PROJECT_BINARY_DIR}/man/solocron/solocron.1.gz RENAME solocron-${helper}.1.gz
            DESTINATION ${CMAKE_INSTALL_MANDIR}/man1 COMPONENT node)
    endforeach()
    # Code from these libraries' headers is compiled into the programs and the library.
    foreach(package libcli11-dev libtomlplusplus-dev qcoro-qt6-dev)
        install(FILES /usr/share/doc/${package}/copyright RENAME ${package}
            DESTINATION ${CMAKE_INSTALL_DOCDIR}/third-party COMPONENT node OPTIONAL)
    endforeach()
endif()

if(SOLOCRON_DESKTOP)
    solocron_install_program(solocron-desktop desktop)
    set(icons ${CMAKE_INSTALL_DATADIR}/icons/hicolor)
    install(FILES ${packaging}/solocron.desktop DESTINATION ${CMAKE_INSTALL_DATADIR}/applications COMPONENT desktop)
    install(FILES resources/icons/solocron.svg DESTINATION ${icons}/scalable/apps COMPONENT desktop)
    install(FILES resources/icons/solocron.png DESTINATION ${icons}/256x256/apps COMPONENT desktop)
endif()
