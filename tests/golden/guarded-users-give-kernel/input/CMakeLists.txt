add_library(rows rows.c)
add_executable(tool main.c)
