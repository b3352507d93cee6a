lib%.so: %.o
	$(CC) -shared $^ -o $@
