# A dozen composed programs; run.py --count runs more.
if(CLMIGRATE_REWRITER)
    add_test(NAME differential COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/run.py ${CLMIGRATE_PROGRAM})
endif()
