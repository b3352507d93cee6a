include(cmake/parts.cmake)
