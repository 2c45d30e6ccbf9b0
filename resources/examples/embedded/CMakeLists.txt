cmake_minimum_required(VERSION 3.25)
project(solocron-example LANGUAGES CXX)

# With -DSOLOCRON_GIT=URL it fetches and builds Solocron; otherwise it uses an installed one.
set(SOLOCRON_TAG main CACHE STRING "The branch, tag or commit to fetch")
if(SOLOCRON_GIT)
    include(FetchContent)
    FetchContent_Declare(solocron GIT_REPOSITORY ${SOLOCRON_GIT} GIT_TAG ${SOLOCRON_TAG})
    FetchContent_MakeAvailable(solocron)
elseif(NOT TARGET solocron::solocron)
    find_package(solocron 0.1 REQUIRED)
endif()

add_executable(solocron-example main.cpp)
target_link_libraries(solocron-example PRIVATE solocron::solocron)
