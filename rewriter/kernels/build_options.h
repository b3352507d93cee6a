/* Reads the build options that a host's string spells. */
#ifndef KERNELS_BUILD_OPTIONS_H
#define KERNELS_BUILD_OPTIONS_H

#include "model/arena.h"

struct define {
    const char *name;       /* interned */
    const char *parameters; /* "(x, y)" of a function-like macro, else "" */
    const char *value;      /* NULL if the host works it out at run time */
    const char *scalar;     /* "float" if only the width is worked out, as in float%d; else NULL */
};

struct build_options {
    GPtrArray *defines;
    GPtrArray *folders;   /* char *, as written after -I */
    const char *standard; /* "-cl-std=CL2.0", "-cl-std=CL3.0", or NULL */
};

/* Knows -D, -I and -cl-std among other words, and `#define` lines that a host puts before its kernels. A value that
 * holds a printf conversion or a mask, or that is cut off by the string's end, is unknown. NULL if there is none. */
struct build_options *build_options_read(struct arena *arena, const char *text);

const struct define *define_named(const GPtrArray *defines, const char *name); /* the last one; `name` is interned */
struct define *define_new(struct arena *arena, const char *name, const char *value);

#endif
