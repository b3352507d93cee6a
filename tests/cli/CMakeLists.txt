# The tool as its users meet it: each test_NAME.py runs the built program on trees of its own.
if(NOT CLMIGRATE_REWRITER)
    return()
endif()

add_library(write-faults MODULE write_faults.c)
target_compile_definitions(write-faults PRIVATE _GNU_SOURCE)
target_compile_options(write-faults PRIVATE -fno-sanitize=all -U_FORTIFY_SOURCE)
target_link_options(write-faults PRIVATE -fno-sanitize=all)
target_link_libraries(write-faults PRIVATE ${CMAKE_DL_LIBS})

file(GLOB tests CONFIGURE_DEPENDS test_*.py)
foreach(test IN LISTS tests)
    string(REGEX REPLACE ".*/test_(.*)\\.py" "cli/\\1" name ${test})
    add_test(NAME ${name} COMMAND Python3::Interpreter -B ${test})
    set_tests_properties(${name} PROPERTIES ENVIRONMENT CLMIGRATE_BUILD=${PROJECT_BINARY_DIR} TIMEOUT 900)
endforeach()
set_tests_properties(cli/pre_commit cli/package cli/readme cli/upgrade PROPERTIES LABELS unsanitized)
# It runs scripts/quickstart, which builds in the same folder that the other tests use.
set_tests_properties(cli/readme PROPERTIES RUN_SERIAL ON)
