cmake_minimum_required(VERSION 3.25)
project(solocron VERSION 0.1.0 DESCRIPTION "Cron for a cluster" LANGUAGES CXX)

include(CMakeDependentOption)
option(SOLOCRON_PROGRAMS "Build the solocron command, and not only the library" ${PROJECT_IS_TOP_LEVEL})
cmake_dependent_option(SOLOCRON_DESKTOP "Build solocron-desktop, which needs Qt Widgets"
    ${PROJECT_IS_TOP_LEVEL} SOLOCRON_PROGRAMS OFF)
cmake_dependent_option(SOLOCRON_TESTS "Build the tests and benchmarks"
    ${PROJECT_IS_TOP_LEVEL} SOLOCRON_PROGRAMS OFF)

include(GNUInstallDirs)
include(cmake/dependencies.cmake)
include(cmake/targets.cmake)

add_subdirectory(core)
if(SOLOCRON_DESKTOP)
    add_subdirectory(ui)
endif()
if(SOLOCRON_PROGRAMS)
    add_subdirectory(app)
else()
    set_target_properties(solocron_client PROPERTIES EXCLUDE_FROM_ALL ON)
    add_subdirectory(app/guard)
    add_subdirectory(app/release)
endif()
if(SOLOCRON_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()

include(cmake/install.cmake)
if(PROJECT_IS_TOP_LEVEL AND SOLOCRON_PROGRAMS)
    include(cmake/packages.cmake)
endif()
