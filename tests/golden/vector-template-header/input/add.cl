#define T int
#define NAME add_ones
#include "add.h"
#undef T
#undef NAME

#define T int4
#define NAME add_quads
#include "add.h"
