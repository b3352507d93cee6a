# A quick run of the generator; see run.py for longer ones.
if(CLMIGRATE_REWRITER)
    set(run Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/run.py ${CLMIGRATE_PROGRAM})
    add_test(NAME vectors_device COMMAND ${run} --seed 1 --kernels 16)
    add_test(NAME vectors_all_accesses COMMAND ${run} --seed 5 --kernels 12 --own-offsets --as-nvidia)
    add_test(NAME vectors_oclgrind COMMAND ${run} --seed 3 --programs 2 --oclgrind)
endif()

# The test migrates and builds its own copy. This one keeps the source under the project's warnings.
find_package(OpenCL REQUIRED)
add_executable(vectors_host host.c)
target_link_libraries(vectors_host PRIVATE OpenCL::OpenCL)
