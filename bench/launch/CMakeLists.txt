# run.py migrates and builds its own copies. These keep the sources under the project's warnings.
find_package(OpenCL REQUIRED)
add_library(bench_launch OBJECT tiles.c turns.c)
target_link_libraries(bench_launch PRIVATE OpenCL::OpenCL)
