# What the shim adds to a launch: on a device, or over a driver that does nothing.
add_library(shim-stub-driver MODULE stub_driver.c)
target_link_libraries(shim-stub-driver PRIVATE shim_interface)
set_target_properties(shim-stub-driver PROPERTIES C_VISIBILITY_PRESET hidden)

find_package(OpenCL REQUIRED)
foreach(name overhead emulation verified)
    add_executable(shim-${name} ${name}.c)
    target_link_libraries(shim-${name} PRIVATE shim_interface OpenCL::OpenCL)
endforeach()
