function(shared_part name)
    add_library(${name} SHARED ${ARGN})
endfunction()
