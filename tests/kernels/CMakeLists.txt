if(NOT CLMIGRATE_REWRITER)
    return()
endif()

# Beside clmigrate, so that it finds the parser in the same way.
add_executable(list-kernels list_kernels.c)
target_link_libraries(list-kernels PRIVATE clm_rewriter)
set_target_properties(list-kernels PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
add_dependencies(list-kernels clmigrate-parser)

# Each folder of trees/ is a project, and the .expected file beside it is what list-kernels prints for it.
file(GLOB listings CONFIGURE_DEPENDS trees/*.expected)
foreach(listing IN LISTS listings)
    get_filename_component(name ${listing} NAME_WE)
    add_test(NAME kernels/${name}
             COMMAND sh -c "\"$0\" \"$1\" | diff -u \"$1.expected\" -" $<TARGET_FILE:list-kernels>
                     ${CMAKE_CURRENT_SOURCE_DIR}/trees/${name})
endforeach()

find_package(PkgConfig REQUIRED)
pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)
add_executable(test-embedding test_embedding.c)
target_link_libraries(test-embedding PRIVATE clm_rewriter PkgConfig::CMOCKA)
add_test(NAME kernels/embedding COMMAND test-embedding)

add_test(NAME kernels/handling COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/handling.py $<TARGET_FILE:clmigrate>)
