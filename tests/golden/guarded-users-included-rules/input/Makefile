main: main.o rows.o
include mk/rules.mk
