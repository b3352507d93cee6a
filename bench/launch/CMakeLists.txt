# run.py migrates and builds its own copies. This one keeps the source under the project's warnings.
find_package(OpenCL REQUIRED)
add_executable(bench_launch tiles.c)
target_link_libraries(bench_launch PRIVATE OpenCL::OpenCL)
