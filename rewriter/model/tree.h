/* The syntax tree: plain data, the same for C, C++ and OpenCL C.
 *
 * A unit holds the functions and variables that are defined in the project's files, and one copy of a project
 * template for each instantiation that is reached. Code in system and OpenCL headers is known by its symbols only.
 * Implicit conversions and temporaries leave no node. Every name is interned, so names compare by pointer. */
#ifndef MODEL_TREE_H
#define MODEL_TREE_H

#include "model/answer.h"

enum language { LANGUAGE_C, LANGUAGE_CXX, LANGUAGE_OPENCL };
enum address_space { SPACE_PRIVATE, SPACE_GLOBAL, SPACE_LOCAL, SPACE_CONSTANT, SPACE_GENERIC };

enum type_kind {
    TYPE_OTHER, /* also an unknown or dependent type */
    TYPE_VOID,
    TYPE_INTEGER, /* also bool and enums */
    TYPE_FLOAT,
    TYPE_POINTER,
    TYPE_REFERENCE,
    TYPE_ARRAY,
    TYPE_VECTOR,
    TYPE_RECORD,
    TYPE_FUNCTION,
    TYPE_IMAGE, /* also pipes */
};

struct type {
    enum type_kind kind;
    const char *name;        /* canonical and qualified, without template arguments, qualifiers or inline namespaces:
                                "unsigned int", "_cl_mem", "cl::Buffer", "std::vector"; an unnamed record has its typedef's
                                name or its place; "" for pointers, references, arrays, vectors and functions */
    const char *alias;       /* the outermost typedef, or NULL */
    struct type *element;    /* pointee, referent, element or result */
    GPtrArray *arguments;    /* struct type: template arguments (packs flattened), or a function's parameters */
    GPtrArray *fields;       /* struct symbol, in order; of a record that the project defines */
    GPtrArray *bases;        /* struct type */
    int64_t size, alignment; /* bytes, 0 if unknown; the alignment honours attributes on typedefs */
    int64_t count;           /* elements or lanes */
    enum address_space space;
    bool is_const, is_volatile, is_signed, is_union;
    bool is_system; /* a record that a system or OpenCL header declares */
};

enum symbol_kind {
    SYMBOL_LOCAL,
    SYMBOL_PARAMETER,
    SYMBOL_GLOBAL, /* anything with static storage: static locals and static members too */
    SYMBOL_FIELD,
    SYMBOL_FUNCTION,
    SYMBOL_ENUMERATOR,
    SYMBOL_LABEL,
};

/* One per entity and unit. facts/link joins those of different units. */
struct symbol {
    enum symbol_kind kind;
    const char *name;      /* "setArg"; a constructor has its class's name */
    const char *qualified; /* "cl::Kernel::setArg", "slice::mem"; no template arguments */
    const char *key;       /* equal across units for the same function or global with external linkage, else NULL */
    struct type *type;
    struct type *owner;      /* the record of a field or method */
    struct node *definition; /* its NODE_FUNCTION, NODE_VARIABLE or NODE_LABEL in this unit, or NULL. After the link,
                                a function of a header may have another unit's. */
    struct span at;          /* its name in the definition, else in a declaration; no place if is_system */
    struct span declaration; /* a field's whole declaration */
    GPtrArray *overridden;   /* struct symbol: every virtual method that it overrides, however distant */
    GPtrArray *copies;       /* struct node: its definitions in other builds of the unit, where they differ; or NULL */
    struct symbol *original; /* in such a definition: the symbol that the rest of the unit knows it by */
    int index;               /* of a parameter or field */
    bool is_system;          /* first declared in a system or OpenCL header */
    bool is_method;          /* has a `this`; constructors and destructors too */
    bool is_constructor, is_destructor, is_virtual, is_variadic, is_noreturn, is_kernel;
    bool is_instance; /* an instantiation of a template, or a member of one */
};

/* The children of each kind. An absent part is a NODE_EMPTY, so positions are fixed. */
enum node_kind {
    NODE_UNKNOWN, /* whatever was below it; a handle that reaches one has escaped */
    NODE_EMPTY,

    NODE_FUNCTION, /* symbol; parameters (NODE_VARIABLE)..., then the body: NODE_BLOCK, or NODE_EMPTY in a prototype.
                      A constructor's body is a NODE_BLOCK of its initialisers followed by the written block: each is
                      a NODE_ASSIGN to a NODE_MEMBER of NODE_THIS (default member initialisers too), or a NODE_CALL */
    NODE_VARIABLE, /* symbol; the initialiser or default argument, if there is one */

    NODE_BLOCK,       /* statements...; an expression stands as a statement by itself */
    NODE_DECLARATION, /* NODE_VARIABLE... */
    NODE_IF,          /* initialiser, condition (may be a NODE_VARIABLE), then, else */
    NODE_WHILE,       /* condition, body */
    NODE_DO,          /* body, condition */
    NODE_FOR,         /* initialiser, condition, step, body */
    NODE_FOR_RANGE,   /* NODE_VARIABLE, range, body */
    NODE_SWITCH,      /* condition, body */
    NODE_CASE,        /* value (NODE_EMPTY for default), statement */
    NODE_LABEL,       /* symbol; statement */
    NODE_GOTO,        /* symbol, NULL if computed */
    NODE_BREAK,
    NODE_CONTINUE,
    NODE_RETURN, /* value */
    NODE_TRY,    /* block, handlers' blocks... */

    NODE_NAME,   /* symbol */
    NODE_MEMBER, /* symbol; the object, or a pointer to it (`this` when none is written) */
    NODE_THIS,
    NODE_NUMBER,  /* any literal but a string; nullptr and __null have the value 0 */
    NODE_STRING,  /* text: the bytes after concatenation */
    NODE_PAREN,   /* operand */
    NODE_CAST,    /* operand; written casts only, as_type and the functional form too */
    NODE_UNARY,   /* op; operand */
    NODE_BINARY,  /* op; left, right */
    NODE_ASSIGN,  /* op (OP_NONE for plain =, OP_ADD for +=); target, value */
    NODE_CHOICE,  /* condition, then, else */
    NODE_INDEX,   /* the pointer, array or vector, then the index */
    NODE_SWIZZLE, /* text: the lanes as written ("xy", "s01", "hi"); the vector, or a pointer to it */
    NODE_SIZEOF,  /* the operand if it is an expression, which is not evaluated; alignof and vec_step too */
    NODE_CALL,    /* symbol, NULL through a pointer; the callee (a NODE_NAME for a method or operator, NODE_EMPTY for a
                     constructor), then the arguments. A method's receiver, an object or a pointer to one, is argument 0;
                     a constructor has no receiver. Overloaded operators and copy constructors are calls. */
    NODE_DEFAULT, /* an argument that is not written; has a value if that is a known constant or null */
    NODE_LIST,    /* braces, compound and vector literals: values..., each a NODE_ENTRY if the type is a record.
 An array of thousands of plain numbers has its first, and one NODE_UNKNOWN for the rest */
    NODE_ENTRY,   /* symbol: the field that is initialised; value */
    NODE_LAMBDA,  /* symbol: its call operator, which is among the unit's functions; NODE_VARIABLE for each
                     init-capture. The body names captured variables by their own symbols. */
    NODE_NEW,     /* the initialiser or constructor call, if any; then any other operands */
    NODE_DELETE,  /* operand */
    NODE_THROW,   /* operand */
    NODE_VA_ARG,  /* the va_list */
    NODE_STATEMENTS, /* a GNU statement expression: its block */

    NODE_UNSEEN, /* a statement that stands for code which this parse does not show; see facts/coverage. A NODE_NAME for
                    each variable, field and function that it names. text: what it is; value: enum unseen_deed */
};

enum unseen_deed {
    UNSEEN_RETURNS = 1,
    UNSEEN_BREAKS = 2, /* or continues */
    UNSEEN_GOES_TO = 4,
    UNSEEN_CALLS_OPENCL = 8,
};

enum operator_kind {
    OP_NONE,
    OP_ADD,
    OP_SUBTRACT,
    OP_MULTIPLY,
    OP_DIVIDE,
    OP_REMAINDER,
    OP_SHIFT_LEFT,
    OP_SHIFT_RIGHT,
    OP_BIT_AND,
    OP_BIT_OR,
    OP_BIT_XOR,
    OP_AND,
    OP_OR,
    OP_COMMA,
    OP_EQUAL,
    OP_NOT_EQUAL,
    OP_LESS,
    OP_LESS_EQUAL,
    OP_GREATER,
    OP_GREATER_EQUAL,
    OP_ADDRESS,
    OP_DEREFERENCE,
    OP_PLUS,
    OP_NEGATE,
    OP_NOT,
    OP_COMPLEMENT,
    OP_PRE_INCREMENT,
    OP_PRE_DECREMENT,
    OP_POST_INCREMENT,
    OP_POST_DECREMENT,
    OP_OTHER,
};

/* Where a node's spelling lies. */
enum place {
    PLACE_NONE,     /* no one stretch of text spells exactly this node: it cannot be edited */
    PLACE_FILE,     /* plain text; a whole macro invocation counts when it expands to just this node */
    PLACE_ARGUMENT, /* inside the argument of a macro invocation in plain text; the macro may use it twice or quote it
                     */
    PLACE_MACRO,    /* inside a macro definition: an edit changes every expansion */
};

struct node {
    enum node_kind kind : 8;
    enum operator_kind op : 8;
    enum place place : 8;
    bool has_value : 1; /* an integer constant expression, or a null pointer; never a mutable variable's initialiser */
    bool is_unsettled : 1; /* a constant or string that another build changes; `value` is this build's. A NODE_UNSEEN
                              that may run at any time */
    bool has_unseen : 1;   /* a function or a block that holds a NODE_UNSEEN */
    bool is_only_read : 1; /* a name in a NODE_UNSEEN that is not written there */
    bool is_parsed_elsewhere : 1; /* a NODE_UNSEEN, or a name in one, that a copy of the function shows */
    bool is_resolved : 1;         /* a call through a pointer that holds a function of the API */
    uint32_t text_size;
    const char *text;
    int64_t value;
    const struct known_call *known; /* a call's row, once facts/link has found it */
    struct type *type;              /* before implicit conversions; never NULL in an expression or a declaration */
    struct symbol *symbol;

    struct span spelling;  /* the exact text. A statement's includes its `;`, an expression's never does. */
    struct span expansion; /* in plain text: the spelling, or the outermost macro invocation around it. Always set. */
    struct span name;      /* the token that spells the name of a declaration, reference, member or callee,
                              wherever it lies; no place if it is pasted or implicit */

    struct node **children;
    uint32_t count;
    uint32_t position; /* a cache for node_position; may be left 0 */
    struct node *parent;
    struct unit *unit;
};

struct macro_use {
    const char *name;
    struct span invocation; /* in plain text or in another macro's argument */
    struct span definition; /* from the macro's name to the end of its body; no place if not in the project */
};

struct inclusion {
    struct span directive;
    const char *written;   /* "CL/cl.h" */
    const char *path;      /* NULL if it was not found */
    struct source *source; /* NULL unless it is one of the project's files */
};

struct diagnostic {
    struct span at;
    const char *message;
    bool is_error;
};

/* One parse of one file. */
struct unit {
    struct source *source;
    enum language language;
    const GPtrArray *flags; /* char * */
    const char *failure;    /* why there is no tree at all (a crash, a limit), or NULL */
    GPtrArray *sources;     /* the project's files that it read, its own first */
    GPtrArray *roots;       /* NODE_FUNCTION (methods, lambdas and instantiations too; prototypes only in OpenCL C)
                               and NODE_VARIABLE, in source order */
    GHashTable *blocks;     /* see model/roots.h */
    GPtrArray *symbols;
    GPtrArray *macro_uses, *inclusions; /* in the project's files, in order */
    GPtrArray *skipped;                 /* struct span: inactive #if branches */
    GPtrArray *outer_skipped;           /* a cache for unit_skips; may be left NULL */
    enum verdict declares_first;        /* a cache for unit_declares_first */
    GPtrArray *templates;               /* struct span: each project template, instantiated or not */
    GPtrArray *omitted;                 /* struct span: functions of headers that another unit holds */
    GPtrArray *diagnostics;             /* errors anywhere; warnings in the project's files */
    GPtrArray *programs;                /* struct program: those it is part of; filled by facts/link */
    bool is_shipped;                    /* see facts/link */

    /* Filled by facts/coverage, for hosts. */
    GPtrArray *builds; /* struct unit: parses of the file with other flags. The roots that are new join this unit's. */
    struct unit *base; /* of such a parse, unless it was of no use */
    GPtrArray *unseen; /* every NODE_UNSEEN; those for code outside functions have no parent */
};

#endif
