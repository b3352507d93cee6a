file(GLOB SOURCES ../rows/*.c)
add_library(rows SHARED ${SOURCES})
