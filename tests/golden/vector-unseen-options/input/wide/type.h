typedef int4 included;
