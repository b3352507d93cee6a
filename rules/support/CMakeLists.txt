# clm_support: the code that the view form emits, as text for the rewriter to choose from.
file(GLOB headers CONFIGURE_DEPENDS *.h *.hpp)
list(FILTER headers EXCLUDE REGEX "/support\\.h$")
add_custom_command(
    OUTPUT support_files.c
    COMMAND ${CMAKE_COMMAND} "-DFILES=${headers}" -DOUTPUT=support_files.c -P ${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake
    DEPENDS embed.cmake ${headers}
    VERBATIM)
add_library(clm_support STATIC ${CMAKE_CURRENT_BINARY_DIR}/support_files.c)
target_include_directories(clm_support PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
