# Each NAME.c here is a libFuzzer target, with its first inputs in seeds/NAME/. A line in it such as
#     /* sources: runtime_shim/trace/reader.c */
# adds files from outside the rewriter's library.
#
# An ordinary build links each with replay.c, and its test runs the seeds. scripts/fuzz makes the build that fuzzes.
option(CLMIGRATE_FUZZ "Link the targets of tests/fuzz with libFuzzer; needs clang" OFF)
if(NOT CLMIGRATE_REWRITER)
    return()
endif()

file(GLOB targets CONFIGURE_DEPENDS *.c)
list(FILTER targets EXCLUDE REGEX "/replay\\.c$")
foreach(file IN LISTS targets)
    get_filename_component(name ${file} NAME_WE)
    file(STRINGS ${file} others REGEX "^/\\* sources: ")
    string(REGEX MATCHALL "[A-Za-z0-9_/]+\\.c" others "${others}")
    list(TRANSFORM others PREPEND ${PROJECT_SOURCE_DIR}/)
    add_executable(fuzz-${name} ${file} ${others})
    target_include_directories(fuzz-${name} PRIVATE ${PROJECT_SOURCE_DIR}/runtime_shim)
    target_link_libraries(fuzz-${name} PRIVATE clm_rewriter)
    if(CLMIGRATE_FUZZ)
        target_link_options(fuzz-${name} PRIVATE -fsanitize=fuzzer)
    else()
        target_sources(fuzz-${name} PRIVATE replay.c)
        target_compile_definitions(fuzz-${name} PRIVATE FUZZ_REPLAY)
        file(GLOB seeds CONFIGURE_DEPENDS seeds/${name}/*)
        add_test(NAME fuzz-seeds/${name} COMMAND fuzz-${name} ${seeds})
    endif()
endforeach()

# Beside clmigrate, so that it finds the parser in the same way.
if(NOT CLMIGRATE_FUZZ)
    add_executable(write-cache-seeds cache/write_seeds.c)
    target_link_libraries(write-cache-seeds PRIVATE clm_rewriter)
    set_target_properties(write-cache-seeds PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
    add_dependencies(write-cache-seeds clmigrate-parser)
endif()
