/* What the calls of the C and C++ libraries do with a text. */
#ifndef KERNELS_TEXT_CALLS_H
#define KERNELS_TEXT_CALLS_H

#include "model/node.h"

enum text_effect {
    TEXT_UNKNOWN,  /* it may search it or cut it, and return any part */
    TEXT_IGNORED,  /* it prints, frees or tests it */
    TEXT_MEASURED, /* the result is its size */
    TEXT_HASHED,   /* the result is worked out from its bytes */
    TEXT_PASSED,   /* the result holds every argument's text */
    TEXT_STORED,   /* so does the target */
    TEXT_SEARCHED, /* the result is a place in the first argument */
    TEXT_REPLACED, /* the first argument changes at the place that the second gives */
    TEXT_OPENED,   /* the result, or else the first argument, is the file that another argument names */
    TEXT_SOUGHT,   /* it moves about in a file */
    TEXT_READ,     /* it fills an argument, or else the result, from a file */
    TEXT_READ_LINE,
};

struct text_call {
    enum text_effect effect;
    struct node *target, *file; /* what is written, and read from. A read with no target gives its result. */
};

struct text_call text_call_of(const struct node *call);
bool calls_any(const struct node *call, const char *names); /* of the system's functions */

/* Whether a sum is the end of what a string is made from: `std::string(text, text + size)`. */
bool ends_range(const struct node *sum);

bool type_is_file(const struct type *type); /* a FILE, or a stream that is surely a file's */
bool type_is_character(const struct type *type);
bool type_holds_characters(const struct type *type); /* directly: a string, but no list of strings */

#endif
