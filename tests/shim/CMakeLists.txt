# The scenarios are one program, which the Python tests run under the shim on the default device.
find_package(OpenCL REQUIRED)
file(GLOB scenario_sources CONFIGURE_DEPENDS programs/*.c)

function(add_scenarios name)
    add_executable(${name} ${scenario_sources})
    target_link_libraries(${name} PRIVATE shim_interface OpenCL::OpenCL)
    target_compile_options(${name} PRIVATE -g ${ARGN})
endfunction()

# Not optimised, so that each call keeps its own line.
add_scenarios(shim-scenarios -O0)

file(GLOB sequence_sources CONFIGURE_DEPENDS sequences/*.c)
add_executable(shim-sequences ${sequence_sources})
target_link_libraries(shim-sequences PRIVATE shim_interface OpenCL::OpenCL rt)

add_library(shim-pretend MODULE pretend.c)
target_link_libraries(shim-pretend PRIVATE shim_interface)

foreach(suite checks emulation run tracking verify)
    add_test(NAME shim-${suite} COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/test_${suite}.py)
    set_tests_properties(shim-${suite} PROPERTIES TIMEOUT 600 ENVIRONMENT CLMIGRATE_BUILD=${PROJECT_BINARY_DIR})
endforeach()

# ThreadSanitizer cannot share a process with the other sanitizers.
if(NOT CLMIGRATE_SANITIZE)
    get_target_property(shim_sources clmigrate-shim SHIM_SOURCES)
    add_library(shim-thread-sanitized MODULE ${shim_sources})
    target_link_libraries(shim-thread-sanitized PRIVATE shim_interface)
    set_target_properties(shim-thread-sanitized PROPERTIES C_VISIBILITY_PRESET hidden)
    target_compile_options(shim-thread-sanitized PRIVATE -g -O1 -fsanitize=thread)
    target_link_options(shim-thread-sanitized PRIVATE -fsanitize=thread LINKER:-z,nodelete)
    add_scenarios(shim-scenarios-thread-sanitized -O2 -fsanitize=thread)
    target_link_options(shim-scenarios-thread-sanitized PRIVATE -fsanitize=thread)
    set_target_properties(shim-thread-sanitized shim-scenarios-thread-sanitized PROPERTIES EXPORT_COMPILE_COMMANDS OFF)

    add_test(NAME shim-races COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/test_races.py)
    set_tests_properties(shim-races PROPERTIES TIMEOUT 600 ENVIRONMENT CLMIGRATE_BUILD=${PROJECT_BINARY_DIR})
endif()
