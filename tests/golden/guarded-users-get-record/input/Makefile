librows.so: rows.o
	$(CC) -shared -o $@ $^
