# One test for each program here and in examples/; see run.py.
set(CLMIGRATE_MIGRATED_TREES "" CACHE PATH "What tests/gpu/run.py --export wrote, for a build without the rewriter")
if(CLMIGRATE_MIGRATED_TREES)
    set(trees --migrated ${CLMIGRATE_MIGRATED_TREES})
elseif(NOT CLMIGRATE_REWRITER)
    message(STATUS "tests/gpu is left out: it needs the rewriter or CLMIGRATE_MIGRATED_TREES")
    return()
endif()

file(GLOB folders CONFIGURE_DEPENDS * ${PROJECT_SOURCE_DIR}/examples/*)
list(FILTER folders EXCLUDE REGEX "/(common|__pycache__)$")
foreach(folder IN LISTS folders)
    if(IS_DIRECTORY ${folder})
        get_filename_component(name ${folder} NAME)
        add_test(NAME gpu_${name}
                 COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/run.py ${CLMIGRATE_PROGRAM} ${trees} ${name})
    endif()
endforeach()
