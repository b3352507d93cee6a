typedef int included;
