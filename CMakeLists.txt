cmake_minimum_required(VERSION 3.18)
project(clmigrate VERSION 0.1.0 LANGUAGES C CXX
        DESCRIPTION "Migrates OpenCL programs from sub-buffers to buffer offsets")

option(CLMIGRATE_REWRITER "Build the rewriter; OFF leaves what needs only the OpenCL loader and libdw" ON)
option(CLMIGRATE_TESTS "Build the tests and benchmarks" OFF)
option(CLMIGRATE_WERROR "Treat warnings as errors" OFF)
set(CLMIGRATE_SANITIZE "" CACHE STRING "Sanitizers, as for -fsanitize=")

if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

add_compile_options(-Wall -Wextra -Wshadow -Wformat=2 -Wno-format-nonliteral -Wundef -Wpointer-arith
                    "$<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes;-Wmissing-prototypes>")
if(CLMIGRATE_WERROR)
    add_compile_options(-Werror)
endif()
if(CLMIGRATE_SANITIZE)
    add_compile_options(-fsanitize=${CLMIGRATE_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
    add_link_options(-fsanitize=${CLMIGRATE_SANITIZE})
endif()

# The build tree has the shape of an installed one, so the program finds its parts in one way:
# at ../lib/clmigrate from its own folder.
include(GNUInstallDirs)
set(CLMIGRATE_PARTS lib/clmigrate)
set(CLMIGRATE_PARTS_DIR ${PROJECT_BINARY_DIR}/${CLMIGRATE_PARTS})
set(CLMIGRATE_PROGRAM ${PROJECT_BINARY_DIR}/clmigrate)
file(CREATE_LINK bin/clmigrate ${CLMIGRATE_PROGRAM} SYMBOLIC)

# Adds each folder that matches a pattern and has a CMakeLists.txt.
function(add_folders)
    list(TRANSFORM ARGN APPEND /CMakeLists.txt)
    file(GLOB lists CONFIGURE_DEPENDS ${ARGN})
    foreach(list IN LISTS lists)
        get_filename_component(folder ${list} DIRECTORY)
        add_subdirectory(${folder})
    endforeach()
endfunction()

add_folders(runtime_shim)
if(CLMIGRATE_REWRITER)
    add_folders(rewriter packaging)
endif()
if(CLMIGRATE_TESTS)
    enable_testing()
    find_package(Python3 REQUIRED COMPONENTS Interpreter)
    add_folders(tests/* bench/*)
endif()
