main: main.o rows.o
