#include "model/known_call.h"

#include "model/node.h"

#include <string.h>

static const struct known_call CALLS[] = {
#define CALL(name, kind, roles) {name, CALL_##kind, roles},
#include "model/known_calls.def"
#undef CALL
};

static const uint8_t LENGTHS[] = {
#define CALL(name, kind, roles) sizeof(name) - 1,
#include "model/known_calls.def"
#undef CALL
};

/* The twins in namespace clm take the receiver as their first argument, so they go by the bindings' rows. */
static const struct {
    const char *prefix, *original;
} TWINS[] = {
    {"clmCreateView", "clCreateSubBuffer"},
    {"clm::createView", "cl::Buffer::createSubBuffer"},
    {"clm::createSubBuffer", "cl::Buffer::createSubBuffer"},
    {"clm::createKernels", "cl::Program::createKernels"},
    {"clm::createKernel", "cl::Kernel::Kernel"},
    {"clm::setDestructorCallback", "cl::Memory::setDestructorCallback"},
    {"clm::setArg", "cl::Kernel::setArg"},
    {"clm::enqueue", "cl::CommandQueue::enqueue"},
    {"clm::View::", "cl::Memory::"},
    {"clm::View::", "cl::Buffer::"},
    {"clm::", "cl::"},
    {"clm", "cl"},
};

/* Most names start alike, so their last letters are compared first. */
static const struct known_call *first_row(const char *name)
{
    size_t length = strlen(name);
    for (size_t i = 0; i < G_N_ELEMENTS(CALLS); i++)
        if (LENGTHS[i] == length && CALLS[i].name[length - 1] == name[length - 1] && strcmp(CALLS[i].name, name) == 0)
            return &CALLS[i];
    return NULL;
}

const struct known_call *known_call_named(const char *name)
{
    if (!name || name[0] != 'c' || name[1] != 'l')
        return NULL;
    const struct known_call *row = first_row(name);
    for (size_t i = 0; !row && name[2] == 'm' && i < G_N_ELEMENTS(TWINS); i++) {
        if (!g_str_has_prefix(name, TWINS[i].prefix))
            continue;
        g_autofree char *original = g_strconcat(TWINS[i].original, name + strlen(TWINS[i].prefix), NULL);
        row = first_row(original);
    }
    return row;
}

static bool holds_text(const struct type *type)
{
    if (type->kind == TYPE_POINTER)
        return type->element && type->element->size == 1;
    if (g_str_has_prefix(type->name, "std::basic_string"))
        return true;
    /* Sources are a vector of strings, or of pairs of text and length; a vector of bytes is compiled code. */
    const struct type *first = type->arguments && type->arguments->len ? type->arguments->pdata[0] : NULL;
    return type->kind == TYPE_RECORD && first && holds_text(first);
}

static bool role_fits(enum role role, const struct type *type)
{
    switch (role) {
    case ROLE_CONTEXT:
        return type_is_class(type, "cl::Context");
    case ROLE_QUEUE:
        return type_is_class(type, "cl::CommandQueue") || type_is_class(type, "cl::EnqueueArgs");
    case ROLE_PROGRAM:
        return type_is_class(type, "cl::Program");
    case ROLE_MEMORY:
        return type_is_memory(type);
    case ROLE_TEXT:
        return holds_text(type);
    case ROLE_FLAGS:
    case ROLE_SIZE:
        return type->kind == TYPE_INTEGER;
    case ROLE_STATUS:
        return type->kind == TYPE_POINTER;
    case ROLE_DEVICES:
        return type->kind != TYPE_POINTER && !type_is_class(type, "cl::Context") && !holds_text(type);
    default:
        return true;
    }
}

static bool overload_fits(const struct known_call *row, const struct node *call)
{
    if (row->kind == CALL_FUNCTOR)
        return true;
    if (strlen(row->roles) != call_argument_count(call))
        return false;
    for (unsigned i = call_has_receiver(call); row->roles[i]; i++) {
        const struct type *type = type_referent(call_parameter_type(call, i));
        if (type && !role_fits(row->roles[i], type))
            return false;
    }
    return true;
}

static const struct known_call *choose_overload(const struct known_call *first, const struct node *call)
{
    for (const struct known_call *row = first; row < CALLS + G_N_ELEMENTS(CALLS) && strcmp(row->name, first->name) == 0;
         row++)
        if (overload_fits(row, call))
            return row;
    return NULL;
}

static const struct known_call *spelled_row(struct span token)
{
    char name[64];
    size_t size = token.end - token.begin;
    if (!token.source || size >= sizeof name || token.source->bytes[token.begin] != 'c')
        return NULL;
    g_strlcpy(name, token.source->bytes + token.begin, size + 1);
    return known_call_named(name);
}

/* Loaders keep the API in pointers: `api.clFinish`, or `clFinish` as a macro for `__clewFinish`. */
static const struct known_call *loaded_row(const struct node *call)
{
    const struct node *callee = node_child(call, 0);
    const struct known_call *row = callee ? spelled_row(callee->spelling) : NULL;
    callee = node_bare(callee);
    if (node_is(callee, NODE_UNARY))
        callee = node_bare(node_child(callee, 0));
    if (!row && callee && callee->symbol)
        row = known_call_named(callee->symbol->name);
    return row ? row : spelled_row(call->name);
}

bool call_is_resolved(const struct node *call)
{
    return call->is_resolved;
}

const struct known_call *call_known(const struct node *call)
{
    if (!node_is(call, NODE_CALL))
        return NULL;
    if (call->known)
        return call->known;
    const struct symbol *function = call->symbol;
    const struct known_call *row = function ? known_call_named(function->qualified) : loaded_row(call);
    if (row && strchr(row->name, ':'))
        return choose_overload(row, call);
    for (; row && strlen(row->roles) != call_argument_count(call); row++)
        if (row + 1 == CALLS + G_N_ELEMENTS(CALLS) || strcmp(row->name, row[1].name) != 0)
            return NULL;
    return row;
}

enum call_kind call_kind(const struct node *call)
{
    const struct known_call *known = call_known(call);
    return known ? known->kind : CALL_NONE;
}

bool call_is_twin(const struct node *call)
{
    if (!node_is(call, NODE_CALL) || !call->symbol)
        return false;
    const char *name = call->symbol->qualified;
    return g_str_has_prefix(name, "clm") &&
           (call_known(call) || (call->symbol->is_system && (name[3] == ':' || g_ascii_isupper(name[3]))));
}

bool call_is_binding(const struct node *call)
{
    bool is_theirs = node_is(call, NODE_CALL) && call->symbol && (call->symbol->is_system || call->known);
    const char *name = is_theirs ? call->symbol->qualified : "";
    return g_str_has_prefix(name, "cl::") || g_str_has_prefix(name, "clm::");
}

struct node *known_argument(const struct known_call *known, const struct node *call, enum role role)
{
    const char *letter = known ? strchr(known->roles, role) : NULL;
    return letter ? call_argument_at(call, letter - known->roles) : NULL;
}

struct node *call_argument(const struct node *call, enum role role)
{
    return known_argument(call_known(call), call, role);
}
