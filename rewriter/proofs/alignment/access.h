/* The memory accesses of kernels that may be misaligned, and how each can be rewritten.
 *
 * An access needs an alignment. Each kernel parameter that may reach it (its base) supplies one: what is known of the
 * offset. The program ran with that base aligned, so the indices on the way are taken to be right, unless all accesses
 * are asked for; then they count too, and a kernel's own variables are bases as well. An access that falls short gets
 * a rewrite if its text allows one, and otherwise raises what its bases require. The vector rules read the result. */
#ifndef PROOFS_ALIGNMENT_ACCESS_H
#define PROOFS_ALIGNMENT_ACCESS_H

#include "proofs/alignment/multiple.h"
#include "proofs/alignment/varying.h"

enum { MOST_LANES = 16, WIDEST_ALIGNMENT = 128 };

/* A pointer parameter of a kernel, or a variable whose address is taken. */
struct base {
    const struct kernel_parameter *parameter; /* if it is __global */
    const struct node *variable;              /* else its declaration */
    const char *name;
    uint32_t passed;   /* what the host's offsets are proven to be multiples of; or a variable's alignment */
    uint32_t declared; /* in the configuration; 1 if not */
    uint32_t least;    /* what it requires however little the host proves: its smallest element's alignment, or more.
                          A variable is to be given this alignment. */
    uint32_t required; /* that, raised by the accesses that stay because they are proven */
    const struct access *raised_by; /* the access that put `least` above the element's alignment */
    bool takes_offsets;             /* it has an offset, or may get one */
    bool has_own_offset;            /* one that the configuration names */
    bool takes_interior;            /* it may be given a pointer into the middle of an SVM allocation */
};

struct reach {
    struct base *base;
    uint32_t index;           /* what the distance from the base is a multiple of */
    uint32_t element;         /* the alignment of the base's element in this parse: an offset keeps at least that */
    bool may_widen, may_grow; /* that element's type */
};

enum access_kind {
    ACCESS_FIXED,    /* it has no other form */
    ACCESS_LVALUE,   /* *p, p[i], p->x */
    ACCESS_HALVES,   /* vloada_halfN, vstorea_halfN */
    ACCESS_COPY,     /* async_work_group_copy */
    ACCESS_PREFETCH, /* prefetch */
    ACCESS_STRIDED,  /* async_work_group_strided_copy */
    ACCESS_RESULT,   /* sincos and its kin */
};

enum access_use { USE_LOAD, USE_STORE, USE_UPDATE, USE_OTHER /* it must stay an lvalue */ };

struct access {
    enum access_kind kind;
    struct node *node, *pointer; /* the lvalue or call; neither is set where a variable stands for its uses */
    struct span at;
    const struct type *type; /* what the pointer points at */
    struct written_type written;
    uint32_t need;
    bool may_widen;       /* another build may make it need as much as any type does */
    bool is_shared;       /* CUDA or the host compiles its text too */
    bool is_left_alone;   /* the user says so */
    uint32_t least;       /* what it needs even when rewritten */
    const char *obstacle; /* why it cannot be rewritten, as a noun phrase: "a volatile access" */
    GPtrArray *reaches;   /* struct reach */
    struct rewrite *rewrite;

    /* Of an lvalue. */
    enum access_use use;
    struct node *selection; /* the outermost swizzle or subscript on it, or the lvalue itself */
    struct node *operation; /* the assignment or step */
    unsigned swizzles, lane_count;
    uint8_t lanes[MOST_LANES]; /* those that the swizzles select, or all */
    bool is_subscripted;
};

enum method {
    METHOD_MOVE,           /* the load, store or update becomes a call */
    METHOD_LANE,           /* one lane becomes a scalar lvalue */
    METHOD_RETYPE_POINTER, /* the pointer gets a less aligned type */
    METHOD_RETYPE_LVALUE,  /* the same for the lvalue's address, where a macro hides the pointer */
    METHOD_CALL,           /* a built-in call gets other arguments or another name */
};

/* One stretch of text to change. It serves every access that it spells, in all variants and macro expansions. */
struct rewrite {
    enum method method;
    const struct access *access; /* the first that needs it */
    GPtrArray *accesses;         /* all that it serves */
    GPtrArray *functions;        /* NODE_FUNCTION: all that hold the text */
    uint32_t unit;               /* the alignment that the new text relies on */
    const struct type *type;     /* as in that access */
    unsigned variations;         /* if there are any, the new text must not name the type */
    bool lacks_type_above;       /* a generated function could not name the type: see pointee_exists_at_anchor */
    bool is_capped;              /* the unit is a number of bytes in every build, and not the size of a lane */

    struct span target;         /* the lvalue with its parentheses, the pointer to retype, or the callee's name */
    struct span lvalue;         /* without them */
    struct span pointer, index; /* the two parts of the lvalue, where the text shows them */
    bool pointer_is_scalar;     /* `pointer` is what was under a cast, and points at units */
    bool selects_lanes;         /* the rewrite covers the swizzles too, up to the end of `selection` */
    struct span selection, operator_token, value;
    bool value_is_vector; /* an assignment's value has the type that is stored */
};

struct alignment {
    bool covers_all;                        /* as with --accesses=all */
    GPtrArray *bases, *accesses, *rewrites; /* in source order */
    GHashTable *base_of;                    /* by struct kernel_parameter */
};

/* Found when it is first asked for. */
const struct alignment *alignment_of(struct project *project);

/* What is known of the offsets that come this way; and how much of that holds whatever a host does. */
uint32_t offset_alignment(const struct reach *reach);
uint32_t assured_alignment(const struct reach *reach);

/* What is known of the address, coming from one base; and whether that falls short of the need. */
uint32_t reach_alignment(const struct reach *reach);
bool reach_falls_short(const struct access *access, const struct reach *reach);

/* The reach of any of a rewrite's accesses that falls furthest short. */
const struct reach *rewrite_cause(const struct rewrite *rewrite);

const struct type *type_scalar(const struct type *type); /* a vector's element, or the type itself */
uint32_t lane_size(const struct type *type);             /* 1 if it is not known */
bool is_stand_in(const struct type *type);               /* nothing defines it; see model/kernel.h */
unsigned type_lanes(const struct type *type);            /* 1 for a scalar */
bool lanes_are_adjacent(const struct access *access);

/* The rule that makes the rewrites. An access where it is suppressed gets none. */
#define REWRITING_RULE "vector-access"

/* The functions and macros that the vector rule writes. They test their addresses, so they are not analysed. */
#define GENERATED_PREFIX "clm_"
#define LOOSE_TYPE GENERATED_PREFIX "loose" /* the less aligned typedef in those macros */

#endif
