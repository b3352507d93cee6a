/* What the files of the vector-access rule share.
 *
 * access.c reports each rewrite that the alignment analysis chose. lvalue.c and builtin.c make its edits; they get the
 * names of generated code from moves.c, typeless.c and generated.c, and definition.c puts that into the program. */
#ifndef RULES_VECTOR_WRITER_H
#define RULES_VECTOR_WRITER_H

#include "proofs/alignment/access.h"
#include "rule.h"

struct writer {
    struct pass *pass;
    struct definitions *definitions;
    const struct rewrite *rewrite;
    struct finding *finding;
    bool avoids_vload; /* PoCL 3.1 has no vloadN or vstoreN after OpenCL C 1.2 */
};

/* macro_names.c: a definition, with another name for each of its variables that is a macro somewhere in the project. */
const char *without_macro_names(struct project *project, const char *text);

/* A scalar or vector type of OpenCL C. */
struct shape {
    const char *scalar; /* "uchar" */
    uint32_t element;   /* its size */
    unsigned lanes;
};

struct shape shape_of(const struct type *type);
struct shape shape_of_unit(uint32_t size, unsigned lanes);   /* of unsigned integers */
struct shape shape_with(struct shape shape, unsigned lanes); /* the same scalar */
uint32_t shape_size(struct shape shape);                     /* a 3-vector takes the room of 4 */
const char *shape_name(struct arena *arena, struct shape shape);

/* "__global const float *" */
const char *pointer_name(struct arena *arena, enum address_space space, bool is_const, const char *pointee);

/* Whether an operator may be put before or after the text of an expression without parentheses. */
bool binds_tightly(const struct node *node, struct span text);

/* "this float4 load needs 16-byte alignment, but ..." */
const char *shortfall_text(const struct pass *pass, const struct access *access, const struct reach *cause);

void write_move(const struct writer *writer);
void write_lane(const struct writer *writer);
void write_retype(const struct writer *writer);
void write_builtin(const struct writer *writer);

/* Each gives the name to write, and sees that it is defined. The moves have the parameters of vloadN and vstoreN,
 * except that a 3-vector keeps its padding; those of chosen lanes take no index. */
const char *generated_load(const struct writer *writer, struct shape shape);
const char *generated_store(const struct writer *writer, struct shape shape);
const char *generated_lane_load(const struct writer *writer, const struct access *access);
const char *generated_lane_store(const struct writer *writer, const struct access *access);
const char *generated_result_call(const struct writer *writer, const struct node *call);
const char *generated_strided_copy(const struct writer *writer, bool is_gather);

/* The same for macros, which never name the type that they work on. The moves have the parameters of vloadN and
 * vstoreN, with a pointer to whole values; the other gives a pointer to the lanes of one. */
const char *macro_move(const struct writer *writer, bool is_load);
const char *macro_lanes(const struct writer *writer);

/* What goes around a pointer to make it only as aligned as the rewrite's unit. */
struct wrapping {
    const char *opening, *closing;
};

struct wrapping loosening(const struct writer *writer);

/* A generated function's name: its stem, with the prefix and the address space. */
const char *function_name(const struct writer *writer, const char *stem);

/* In the text of a definition, these stand for its name, one level of indentation, and its linkage. */
#define NAME "\001"
#define TAB "\t"
#define INLINE "\002"

struct definitions *definitions_new(struct pass *pass);

/* Has a definition put before every function that holds the rewrite. Its first line is a comment. Gives its name,
 * which may have a number added. */
const char *definition_require(const struct writer *writer, const char *name, const char *text);

/* Adds the edits, once all is required. */
void definitions_place(struct definitions *definitions);

#endif
