if(CLMIGRATE_REWRITER)
    add_test(NAME view_repairs COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/repairs.py ${CLMIGRATE_PROGRAM})
    add_test(NAME view_blas_ranges COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/blas_ranges.py ${CLMIGRATE_PROGRAM})
endif()
