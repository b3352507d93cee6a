/* Kernels, and the texts that they are written in.
 *
 * A name that nothing defines is given a stand-in, so that the code around it parses. In the trees, a type that
 * stands in is TYPE_OTHER with size and alignment 0 (a record that holds one has alignment 0), a constant has no
 * value, and a function has no definition. */
#ifndef MODEL_KERNEL_H
#define MODEL_KERNEL_H

#include "model/tree.h"

/* What a driver is given to compile: a file, or text decoded from a host file. */
struct kernel_text {
    struct source *source;
    GPtrArray *units;       /* one parse for each set of build options and each #if variant */
    GPtrArray *carriers;    /* the host NODE_STRING and NODE_LIST nodes that hold it; none for a file */
    GPtrArray *copies;      /* struct kernel_text: the same text elsewhere, such as in a generated header */
    GPtrArray *programs;    /* struct program: all that may build it */
    GPtrArray *options;     /* interned: the macros that those programs may define for it */
    bool is_fragment;       /* it declares kernels whose names or parameters are put together at run time */
    bool may_be_replaced;   /* a program may build another text in its place, such as a file that its user gives */
    bool may_be_quoted;     /* the build may turn it into a string, with a script that escapes nothing */
    bool may_be_joined;     /* and that drops the line ends */
    bool may_be_cut;        /* it is not proven to reach the driver whole */
    bool may_lose_parts;    /* it may be cut for more than that a host asks whether it holds a word */
    bool is_searched;       /* a host looks for something in it before it is built */
    struct span inspection; /* where a host may take its parameter lists apart, if anywhere */
};

enum parameter_kind {
    PARAMETER_SCALAR, /* anything passed by value */
    PARAMETER_GLOBAL,
    PARAMETER_CONSTANT,
    PARAMETER_LOCAL,
    PARAMETER_IMAGE,
    PARAMETER_OFFSET, /* the `_offset` half of a pair */
};

struct kernel_parameter {
    struct kernel *kernel;
    const char *name; /* as the body knows it: without `_raw` */
    enum parameter_kind kind;
    int index;
    struct span at;
    struct kernel_parameter *partner; /* the other half of a `_raw`/`_offset` pair, or NULL */
    GPtrArray *declarations;          /* its NODE_VARIABLE in each of the kernel's definitions */
    GPtrArray *tied;                  /* struct kernel_parameter: all that must get an offset with it, itself too:
                                         copies, #if variants, and kernels stamped out by the same macro */
};

/* One name with one parameter list in one text. */
struct kernel {
    const char *name;
    struct kernel_text *text;
    struct span at;
    GPtrArray *definitions; /* NODE_FUNCTION, one for each unit that has it; none if it is known by its tokens only */
    GPtrArray *parameters;
    bool has_conditional_parameters; /* the list holds an #if, or differs between variants */
    bool is_shared;                  /* CUDA's compiler or the host's reads its text too, and must see no change */
    const char *obstacle;            /* why its list cannot be changed, as a clause; or NULL */
};

#endif
