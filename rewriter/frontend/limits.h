/* What one file may cost. docs/performance.md states these for users. */
#ifndef FRONTEND_LIMITS_H
#define FRONTEND_LIMITS_H

enum {
    NESTING_LIMIT = 2500, /* levels of statements and expressions; later phases may recurse this deep */
    PARSER_STACK_SIZE = 256 << 20,
    PARSE_SECONDS_LIMIT = 60,
};

#define NESTING_FAILURE "its statements or expressions are nested more than 2500 deep"

#endif
