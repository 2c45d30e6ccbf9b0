function(solocron_compile_options target)
    set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF POSITION_INDEPENDENT_CODE ON)
    target_compile_features(${target} PUBLIC cxx_std_20)
    target_compile_definitions(${target} PRIVATE QT_NO_KEYWORDS SOLOCRON_VERSION="${PROJECT_VERSION}")
    target_compile_options(${target} PRIVATE
        -Wall -Wextra -Wpedantic -Wno-missing-field-initializers -ffile-prefix-map=${PROJECT_SOURCE_DIR}/=)
    # Position-independent code is inlined across functions only if they cannot be interposed.
    target_compile_options(${target} PRIVATE $<$<NOT:$<CONFIG:Debug>>:-fvisibility=hidden>)
    target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/core ${PROJECT_SOURCE_DIR})
endfunction()

# Gives TARGET every source in FOLDER or, WITH_SUBFOLDERS, below it. They compile as one
# translation unit, because parsing Qt's headers costs more than our own code; so file-local names must be
# unique within a target.
function(solocron_sources target folder)
    set(patterns ${folder}/*.cpp ${folder}/*.h)
    if("WITH_SUBFOLDERS" IN_LIST ARGN)
        file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${patterns})
    else()
        file(GLOB sources CONFIGURE_DEPENDS ${patterns})
    endif()
    target_sources(${target} PRIVATE ${sources})
    set_target_properties(${target} PROPERTIES UNITY_BUILD ${SOLOCRON_UNITY} UNITY_BUILD_BATCH_SIZE 0)
    if(TARGET Qt6::moc AND NOT "NO_QT" IN_LIST ARGN)
        set_target_properties(${target} PROPERTIES AUTOMOC ON)
        if(SOLOCRON_PRECOMPILE)
            target_precompile_headers(${target} REUSE_FROM solocron_precompiled)
        endif()
    endif()
    solocron_compile_options(${target})
endfunction()

# The same, with FOLDER's subfolders unless one has a CMakeLists.txt, and so is a target of its own.
function(solocron_own_sources target folder)
    file(GLOB nested ${folder}/*/CMakeLists.txt)
    if(NOT nested)
        set(subfolders WITH_SUBFOLDERS)
    endif()
    solocron_sources(${target} ${folder} ${subfolders})
endfunction()

# For test code, which takes longer to optimise than to run.
function(solocron_unoptimised target)
    target_compile_options(${target} PRIVATE -O0)
    if(SOLOCRON_PRECOMPILE)
        target_precompile_headers(${target} REUSE_FROM solocron_precompiled_unoptimised)
    endif()
endfunction()

# The static library solocron_NAME from FOLDER; further arguments are what it uses.
function(solocron_library name folder)
    add_library(solocron_${name} STATIC)
    solocron_own_sources(solocron_${name} ${folder})
    target_link_libraries(solocron_${name} PUBLIC ${ARGN})
endfunction()

# The program NAME in bin/ from FOLDER; further arguments are what it uses.
function(solocron_program name folder)
    add_executable(${name})
    if(ARGN)
        solocron_own_sources(${name} ${folder})
    else()
        solocron_sources(${name} ${folder} NO_QT)
    endif()
    target_link_libraries(${name} PRIVATE ${ARGN})
    set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
endfunction()

# Adds each subfolder that has a CMakeLists.txt.
function(solocron_subfolders)
    file(GLOB lists CONFIGURE_DEPENDS */CMakeLists.txt)
    foreach(list IN LISTS lists)
        cmake_path(GET list PARENT_PATH folder)
        add_subdirectory(${folder})
    endforeach()
endfunction()
