#include "proofs/ordering/backing.h"

#include "facts/link/link.h"
#include "facts/values/flags.h"
#include "proofs/ordering/command.h"

/* The variable or field that an address is taken from, or NULL. */
static const struct node *named_base(const struct node *address)
{
    for (;;) {
        address = node_bare(address);
        const struct node *element = node_address_of(address);
        if (element && element->kind == NODE_CALL)
            address = call_argument_at(element, 0);
        else if (element)
            address = element->kind == NODE_INDEX ? element->children[0] : element;
        else if (node_is(address, NODE_BINARY) && address->op == OP_ADD)
            address = address->children[0];
        else if (address && call_passes_on(address))
            address = call_passes_on(address);
        else
            return address && (node_variable(address) || node_is(address, NODE_MEMBER)) && address->symbol ? address
                                                                                                           : NULL;
    }
}

struct backing {
    struct project *project;
    GHashTable *symbols;
    GPtrArray *names; /* a node of each */
};

static bool add_name(struct backing *backing, const struct node *name)
{
    bool is_new = name && name->symbol &&
                  g_hash_table_add(backing->symbols, link_identity(backing->project, name->unit, name->symbol));
    if (is_new)
        g_ptr_array_add(backing->names, (void *)name);
    return is_new;
}

/* And what it was given, if it is a parameter or a local. */
static void add_source(struct backing *backing, const struct node *address)
{
    const struct node *name = named_base(address);
    if (!add_name(backing, name) || !name->symbol->definition)
        return;
    if (name->symbol->kind == SYMBOL_LOCAL)
        add_source(backing, node_child(name->symbol->definition, 0));
    FOR_EACH (struct node *, call,
              name->symbol->kind == SYMBOL_PARAMETER ? link_callers(backing->project, node_function(name)) : NULL)
        add_source(backing, call_argument_at(call, name->symbol->index + call_has_receiver(call)));
}

/* The parameter or the local that a reference is passed on to. */
static void add_copies(struct backing *backing, const struct node *reference)
{
    const struct node *address = reference;
    for (const struct node *outer = reference->parent; outer && !node_is_statement(outer); outer = outer->parent)
        address = named_base(outer) == reference ? outer : address;
    const struct node *user = address->parent;
    if (node_is(user, NODE_VARIABLE))
        add_name(backing, user);
    FOR_EACH (struct node *, callee, node_is(user, NODE_CALL) ? link_callees(backing->project, user) : NULL) {
        unsigned index = node_position(address) - 1 - call_has_receiver(user);
        if (index < function_parameter_count(callee))
            add_name(backing, callee->children[index]);
    }
}

static GHashTable *backing_symbols(struct project *project)
{
    static const char question;
    void **slot = project_memo(project, (struct memo_key){&question, NULL, NULL, 0});
    if (*slot)
        return *slot;
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    struct backing backing = {project, *slot = arena_table(project->arena), names};
    FOR_EACH (struct moment *, at, moments_of_kind(project, CALL_CREATE_BUFFER))
        if (flags_of(project, at->activation->frame, call_argument(at->node, ROLE_FLAGS)).bits & MEM_USE_HOST_PTR)
            add_source(&backing, call_argument(at->node, ROLE_POINTER));
    FOR_EACH (struct node *, name, names)
        FOR_EACH (struct node *, reference, link_references(project, name->unit, name->symbol))
            add_copies(&backing, reference);
    return *slot;
}

bool may_back_buffer(struct project *project, const struct node *pointer)
{
    GHashTable *symbols = backing_symbols(project);
    const struct node *name = g_hash_table_size(symbols) ? named_base(pointer) : NULL;
    return name && g_hash_table_contains(symbols, link_identity(project, name->unit, name->symbol));
}
