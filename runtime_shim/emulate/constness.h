/* A kernel can write through a const parameter by way of a pointer that is not const. Taking the parameter for
 * read-only would then lose the write, so that is done only for a program whose text has no such pointer. */
#ifndef SHIM_CONSTNESS_H
#define SHIM_CONSTNESS_H

#include "emulate/layer.h"

/* False if it includes a file, casts to a pointer that is not const, has a typedef or macro for one, or has another
 * way to one, such as a union. The text's comments are overwritten. */
bool text_honours_const(char *text);

/* Whether a text without comments has a writable pointer that a const one could be assigned or passed to. */
bool text_has_const_sink(const char *text);

/* False if the compiler warned of a pointer's conversion or was told to give no warning, or if the options could hold
 * a cast. */
bool build_honours_const(cl_kernel kernel);

#endif
