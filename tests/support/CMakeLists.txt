# The support header, tested whole and without the rewriter.
find_package(OpenCL REQUIRED)
find_package(Threads REQUIRED)
include_directories(. ${PROJECT_SOURCE_DIR}/rules/support)
add_compile_definitions(CL_TARGET_OPENCL_VERSION=120)

add_library(support_other_library SHARED other_library.c)
set_target_properties(support_other_library PROPERTIES C_VISIBILITY_PRESET hidden)
target_link_libraries(support_other_library OpenCL::OpenCL)

foreach(source behaviour.c bindings.cpp differential.c)
    get_filename_component(name ${source} NAME_WE)
    add_executable(support_${name} ${source})
    target_link_libraries(support_${name} OpenCL::OpenCL)
    add_test(NAME support_${name} COMMAND support_${name})
endforeach()
target_link_libraries(support_behaviour support_other_library)
set_target_properties(support_bindings PROPERTIES CXX_STANDARD 11)
set_tests_properties(support_behaviour PROPERTIES ENVIRONMENT "POCL_DEVICES=pthread pthread")

add_executable(support_threads threads.c)
target_link_libraries(support_threads Threads::Threads OpenCL::OpenCL)
if(NOT CLMIGRATE_SANITIZE)
    target_compile_options(support_threads PRIVATE -fsanitize=thread)
    target_link_options(support_threads PRIVATE -fsanitize=thread)
endif()
# ThreadSanitizer cannot start on kernels that randomise many address bits.
add_test(NAME support_threads COMMAND setarch -R $<TARGET_FILE:support_threads>)

if(CLMIGRATE_REWRITER)
    find_program(CLMIGRATE_CLANG NAMES clang-19 clang REQUIRED)
    set(second_compiler ${CLMIGRATE_CLANG})
endif()
add_test(NAME support_warnings COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/warnings.sh ${CMAKE_C_COMPILER} ${second_compiler})
