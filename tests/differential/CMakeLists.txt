# Eight programs from each of the first three families, in every form; run.py --count runs more.
if(CLMIGRATE_REWRITER)
    add_test(NAME differential COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/run.py ${CLMIGRATE_PROGRAM}
             --count 24 --per-family 8)
endif()
