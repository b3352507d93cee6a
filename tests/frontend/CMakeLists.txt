if(NOT CLMIGRATE_REWRITER)
    return()
endif()

# Beside clmigrate, so that it finds the parser in the same way.
add_executable(dump-tree dump_tree.c)
target_link_libraries(dump-tree PRIVATE clm_rewriter)
set_target_properties(dump-tree PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
add_dependencies(dump-tree clmigrate-parser)

function(add_frontend_test name script)
    add_test(NAME frontend/${name} COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/${script} ${ARGN})
    set_tests_properties(frontend/${name} PROPERTIES ENVIRONMENT CLMIGRATE_BUILD=${PROJECT_BINARY_DIR} TIMEOUT 900)
endfunction()
add_frontend_test(trees test_trees.py)
add_frontend_test(cache test_cache.py)
add_frontend_test(limits test_limits.py Limits Workers)

# AddressSanitizer reserves more address space than this allows.
add_frontend_test(address-space test_limits.py LimitedAddressSpace)
set_tests_properties(frontend/address-space PROPERTIES LABELS unsanitized)
