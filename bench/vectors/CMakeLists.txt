# run.py builds its own copy. This one keeps the source under the project's warnings.
find_package(OpenCL REQUIRED)
add_executable(bench_vectors measure.c)
target_link_libraries(bench_vectors PRIVATE OpenCL::OpenCL)
