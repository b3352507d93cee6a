#include "type.h"

#ifdef USER_TYPE
typedef USER_TYPE renamed;
#else
typedef int renamed;
#endif

typedef int4 quad;
#if LANES > 1
typedef quad chained;
#else
typedef int chained;
#endif

#ifdef LONG_CELLS
typedef long cell;
#else
typedef int cell;
#endif

/* Adds 1 to four ints of each buffer. */
__kernel void add(__global T *given, __global renamed *by_name, __global chained *by_chain,
                  __global included *by_header, __global T *borrowed, __global T *in_rows, __global int *cast)
{
    __typeof__(borrowed) same = borrowed;
    __global T (*rows)[1] = (__global T (*)[1])in_rows;
    const cell ones = (cell)0x100000001L;
    for (size_t i = 0; i < 16 / sizeof *given; i++) {
        given[i] += 1;
        by_name[i] += 1;
        by_chain[i] += 1;
        by_header[i] += 1;
        same[i] += 1;
        rows[i][0] += 1;
    }
    for (size_t i = 0; i < 16 / sizeof(cell); i++)
        ((__global cell *)cast)[i] += ones;
}
