/* The preprocessor directives of a source, as it spells them: nothing is expanded and no branch is left out.
 *
 * A source is read once, in time linear in its size, and the result lives in its arena. Reading never fails: an #else
 * or #endif with no #if is DIRECTIVE_OTHER, and a branch that is not closed runs to the end of the source.
 * model/condition.h says what a branch's condition asks for. */
#ifndef MODEL_DIRECTIVE_H
#define MODEL_DIRECTIVE_H

#include "model/token.h"

enum directive_kind {
    DIRECTIVE_IF,   /* #ifdef and #ifndef too */
    DIRECTIVE_ELIF, /* #elifdef and #elifndef too */
    DIRECTIVE_ELSE,
    DIRECTIVE_ENDIF,
    DIRECTIVE_DEFINE,
    DIRECTIVE_UNDEF,
    DIRECTIVE_INCLUDE, /* #include_next and #import too */
    DIRECTIVE_PRAGMA,
    DIRECTIVE_ERROR,
    DIRECTIVE_OTHER,
};

struct directive {
    enum directive_kind kind;
    const struct token *hash;
    struct span span;            /* from the `#` to the last token of its logical line that is no comment */
    struct span operands;        /* what follows its keyword; may be empty */
    const char *name;            /* interned: the macro of a #define or #undef, or the file of an #include, "CL/cl.h";
                                    NULL for other kinds, and for an #include of a macro */
    const struct branch *within; /* the branch that it stands in, or NULL; for #else and #endif, that of their #if */
    const struct branch *branch; /* the branch that it opens, or that an #endif closes */
    const struct macro *macro;   /* of a #define */
};

/* The code under one #if, #elif or #else. */
struct branch {
    const struct directive *directive;
    const struct directive *end;          /* the #elif, #else or #endif after it; NULL if there is none */
    struct span code;                     /* between the two */
    const struct branch *earlier, *later; /* in the same conditional, or NULL */
    const struct branch *parent;
    unsigned index; /* in source_branches */
    bool is_guard;  /* an include guard: it tests for a name, defines it first, and holds all the source's code */
};

struct macro {
    const char *name;               /* interned */
    const struct token *parameters; /* the `(` of a function-like macro, else NULL */
    struct span whole;              /* from its name on */
    struct span body;               /* may be empty */
    const struct directive *directive;
};

/* In source order. */
const GPtrArray *source_directives(struct source *source); /* struct directive */
const GPtrArray *source_branches(struct source *source);   /* struct branch */
const GPtrArray *source_macros(struct source *source);     /* struct macro */
const GPtrArray *source_inclusions(struct source *source); /* struct directive: the #includes that have a name */

/* The source's definitions (struct macro) of one name, which need not be interned; NULL if there is none. */
const GPtrArray *source_macros_named(struct source *source, const char *name);

/* These search by halves, accept NULL and no place, and give NULL if there is none. */
const struct directive *directive_of(const struct token *token); /* the one that a token is part of */
const struct directive *directive_holding(struct span span);     /* the one where a span begins */
const struct branch *branch_around(struct span span); /* the innermost that holds all of it; `parent` gives the rest */

/* Whether a token is the `#` of a directive of this kind. Accepts NULL. */
bool directive_starts(const struct token *token, enum directive_kind kind);

bool directive_is_conditional(const struct directive *directive); /* #if, #elif, #else or #endif */

/* Whether every build that takes `inner` takes `outer`, as it is the same or lies inside it. NULL is a whole source. */
bool branch_is_within(const struct branch *inner, const struct branch *outer);

/* The position of a word among a macro's parameters, or -1. `...` goes by __VA_ARGS__. */
int macro_parameter(const struct macro *macro, const struct token *word, bool *is_variadic);

#endif
