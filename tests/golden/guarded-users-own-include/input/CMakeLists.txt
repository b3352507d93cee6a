add_executable(tool src/main.c src/rows.c)
