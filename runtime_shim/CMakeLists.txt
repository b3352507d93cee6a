# The shim, and clmigrate-runtime, which holds the commands that load it.
find_package(OpenCL REQUIRED)
find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(LIBDW REQUIRED IMPORTED_TARGET libdw)

add_library(shim_interface INTERFACE)
target_include_directories(shim_interface INTERFACE ${CMAKE_CURRENT_SOURCE_DIR})
target_include_directories(shim_interface SYSTEM INTERFACE ${OpenCL_INCLUDE_DIRS})
target_compile_definitions(shim_interface INTERFACE _GNU_SOURCE CL_TARGET_OPENCL_VERSION=300
    CL_USE_DEPRECATED_OPENCL_1_1_APIS CL_USE_DEPRECATED_OPENCL_1_2_APIS)
target_link_libraries(shim_interface INTERFACE Threads::Threads ${CMAKE_DL_LIBS})

file(GLOB tracking CONFIGURE_DEPENDS *.c track/*.c checks/*.c trace/*.c)
file(GLOB interception CONFIGURE_DEPENDS intercept/*.c emulate/*.c emulate/calls/*.c)
file(GLOB commands CONFIGURE_DEPENDS command/*.c)

add_library(shim_tracking OBJECT ${tracking})
target_link_libraries(shim_tracking PUBLIC shim_interface)
target_compile_options(shim_tracking PUBLIC -fno-plt)
add_library(shim_interception OBJECT ${interception})
target_link_libraries(shim_interception PUBLIC shim_tracking)

# The second library emulates and checks nothing. Neither links the loader: each process keeps its own. They are
# never unloaded, since drivers and the exit handler call into them to the last.
add_library(clmigrate-shim MODULE modes/checking.c)
add_library(clmigrate-emulate MODULE modes/production.c)
set(libraries clmigrate-shim clmigrate-emulate)
foreach(library IN LISTS libraries)
    target_link_libraries(${library} PRIVATE shim_interception shim_tracking)
    target_link_options(${library} PRIVATE LINKER:-z,nodelete)
endforeach()
set_target_properties(shim_tracking shim_interception ${libraries} PROPERTIES C_VISIBILITY_PRESET hidden
    POSITION_INDEPENDENT_CODE ON SHIM_SOURCES "${tracking};${interception};${CMAKE_CURRENT_SOURCE_DIR}/modes/checking.c")

# The checks are linked in for their names and explanations.
add_executable(clmigrate-runtime ${commands})
target_link_libraries(clmigrate-runtime PRIVATE shim_tracking OpenCL::OpenCL PkgConfig::LIBDW)
add_dependencies(clmigrate-runtime ${libraries})

set_target_properties(${libraries} clmigrate-runtime PROPERTIES
    LIBRARY_OUTPUT_DIRECTORY ${CLMIGRATE_PARTS_DIR} RUNTIME_OUTPUT_DIRECTORY ${CLMIGRATE_PARTS_DIR})

# A launch passes through many small functions in many files.
set_target_properties(shim_tracking shim_interception ${libraries} clmigrate-runtime PROPERTIES
    INTERPROCEDURAL_OPTIMIZATION_RELEASE ON)
install(TARGETS ${libraries} clmigrate-runtime DESTINATION ${CLMIGRATE_PARTS})

if(NOT CLMIGRATE_REWRITER)
    file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
    file(CREATE_LINK ../${CLMIGRATE_PARTS}/clmigrate-runtime ${PROJECT_BINARY_DIR}/bin/clmigrate SYMBOLIC)
    install(FILES ${PROJECT_BINARY_DIR}/bin/clmigrate DESTINATION bin)
endif()
