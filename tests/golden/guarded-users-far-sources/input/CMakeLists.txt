add_subdirectory(cmake)
add_executable(tool tool/main.c)
target_link_libraries(tool rows)
