/* A kernel can write through a const parameter by way of a pointer that is not const. Taking the parameter for
 * read-only would then lose the write, so that is done only for a program whose text has no such pointer. */
#ifndef SHIM_CONSTNESS_H
#define SHIM_CONSTNESS_H

#include "emulate/layer.h"

/* False if it includes a file, casts to a pointer that is not const, has a typedef or macro for one, or has another
 * way to one, such as a union. The text's comments are overwritten. */
bool text_honours_const(char *text);

/* An assignment can drop const too, with only a warning. False if the compiler gave one or was told to give none, or
 * if the options could hold a cast. */
bool build_honours_const(cl_kernel kernel);

#endif
