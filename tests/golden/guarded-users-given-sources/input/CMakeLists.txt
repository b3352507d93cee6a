include(cmake/parts.cmake)
shared_part(rows rows/rows.c)
add_executable(tool tool/main.c)
target_link_libraries(tool rows)
