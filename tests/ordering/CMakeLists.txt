# run.py --count runs more.
if(CLMIGRATE_REWRITER AND TARGET clmigrate-shim)
    add_test(NAME ordering COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/run.py ${CLMIGRATE_PROGRAM} --count 24)
endif()
