/* A file's tokens after macro expansion, each with the written text that it came from.
 *
 * libclang says where a node begins, but loses its end inside a macro and never says whether an invocation expands to
 * exactly one node. So macros are expanded a second time here. A node is a run of lexemes, and the origins of the first
 * and the last tell which stretch of written text, if any, spells just that run. */
#ifndef WORKER_STREAM_H
#define WORKER_STREAM_H

#include "frontend/worker/parse.h"
#include "model/token.h"

enum { NOWHERE = -1 };

/* One level of a lexeme's history, outermost first: an invocation, a parameter in a macro's body, or a token. */
struct origin {
    struct span written;    /* no place in a macro that is not the project's */
    unsigned serial;        /* shared by all the lexemes that it produced */
    bool is_first, is_last; /* among those */
    bool in_definition, is_parameter;
    const struct origin *inner;
};

struct lexeme {
    const char *text; /* not terminated */
    uint32_t size;
    enum token_kind kind;
    uint32_t site;    /* its offset in the file, or that of the invocation whose body holds it */
    const char *home; /* the path of the file that spells it, or its own text if the command line does; interned */
    uint32_t spelled; /* its offset there */
    bool is_made;     /* by #, ## or a built-in macro, and so spelled nowhere */
    bool is_painted;  /* it names a macro that was being expanded, and stays as it is */
    const struct recorded_use *invocation; /* what libclang recorded at this token */
    const CXSourceLocation *location;      /* of a word in a definition */
    const struct origin *origin;
    int partner, enclosing; /* the matching bracket, and the innermost open one around it */
    int next_alike;
};

struct clang_macro {
    CXCursor cursor;
    unsigned defined; /* the parse's clock at that time */
    struct clang_macro *previous;
    bool is_function, is_variadic, is_active;
    GPtrArray *parameters; /* interned names; this and the body are filled by macro_read */
    GArray *body;          /* struct lexeme */
};

struct recorded_use {
    struct clang_macro *macro; /* NULL for a built-in one */
    unsigned clock;
};

/* One reading of one of the project's files. */
struct stream {
    struct source *source;
    unsigned base;           /* libclang's number for its first byte */
    GHashTable *invocations; /* offset -> struct recorded_use */
    GArray *skipped;         /* struct span, in order */
    GArray *lexemes;         /* filled on demand, like the next two */
    GHashTable *unclaimed, *claimed;
};

/* A run of lexemes. */
struct lexeme_run {
    struct stream *stream;
    int first, last;
};

struct clang_macro *macro_define(struct parse *parse, CXCursor definition);
struct clang_macro *macro_named(struct parse *parse, const struct lexeme *name, unsigned clock);
void macro_read(struct parse *parse, struct clang_macro *macro);

GArray *expand_file(struct parse *parse, const struct stream *stream); /* struct lexeme; the caller frees */
bool lexeme_is(const struct lexeme *lexeme, const char *text);         /* accepts NULL */

struct stream *stream_of(struct parse *parse, CXSourceLocation location); /* NULL outside the project */
const struct lexeme *stream_at(const struct stream *stream, int index);   /* NULL out of range */
bool stream_has(const struct stream *stream, int index, const char *text);
int stream_partner(const struct stream *stream, int index);

/* The lexeme at a location, or NOWHERE. Of several that libclang describes alike, such as the uses of one macro
 * argument, each new location takes the first that is free and not before `floor`. */
int stream_find(struct parse *parse, struct stream *stream, CXSourceLocation location, int floor);

/* The last lexeme that is written before an offset, or that comes from an invocation which begins before it. */
int stream_before(struct parse *parse, struct stream *stream, uint32_t offset);

int run_closed(struct lexeme_run run); /* its last lexeme, once the brackets that it opens are closed */
enum place run_spelling(struct lexeme_run run, struct span *spelling);

#endif
