if(NOT CLMIGRATE_REWRITER)
    return()
endif()

# Beside clmigrate, so that it finds the parser in the same way.
add_executable(dump-tree dump_tree.c)
target_link_libraries(dump-tree PRIVATE clm_rewriter)
set_target_properties(dump-tree PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
add_dependencies(dump-tree clmigrate-parser)
