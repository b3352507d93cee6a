test_rows: test_rows.o rows.o
