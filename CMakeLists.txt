cmake_minimum_required(VERSION 3.25)
project(solocron VERSION 0.1.0 DESCRIPTION "Cron for a cluster" LANGUAGES CXX)

option(SOLOCRON_DESKTOP "Build solocron-desktop, which needs Qt Widgets" ${PROJECT_IS_TOP_LEVEL})
option(SOLOCRON_TESTS "Build the tests and benchmarks" ${PROJECT_IS_TOP_LEVEL})

include(GNUInstallDirs)
include(cmake/dependencies.cmake)
include(cmake/targets.cmake)

add_subdirectory(core)
if(SOLOCRON_DESKTOP)
    add_subdirectory(ui)
endif()
add_subdirectory(app)
if(SOLOCRON_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
