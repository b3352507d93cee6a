/* The cells of strings and functions, which are the same in every frame. */
#include "facts/flow/expressions.h"
#include "facts/link/link.h"

#include <string.h>

static bool is_identifier(const struct node *string)
{
    return string->text_size > 0 &&
           string->text_size == strspn(string->text, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_");
}

struct cell *constant_cell(struct flow *flow, const void *key, enum value_kind kind, struct node *origin)
{
    struct cell *cell = g_hash_table_lookup(flow->constants, key);
    if (!cell)
        g_hash_table_insert(flow->constants, (void *)key,
                            cell = cell_holding(flow, kind, (struct occurrence){origin, NULL}, NULL));
    return cell;
}

/* Only kernel text and what may be a kernel's name are told apart. */
struct cell *evaluate_string(struct flow *flow, struct node *string)
{
    if (g_hash_table_contains(flow->carriers, string))
        return constant_cell(flow, string, VALUE_STRING, string);
    if (string->is_unsettled)
        return flow->unknown;
    if (string->text_size == 0)
        return NULL;
    if (!is_identifier(string))
        return flow->unknown;
    const char *name = g_intern_string(string->text);
    struct cell *cell = constant_cell(flow, name, VALUE_STRING, string);
    cell_object(cell)->is_idle_name = !g_hash_table_contains(flow->kernel_names, name) && !known_call_named(name);
    return cell;
}

struct cell *function_cell(struct flow *flow, struct node *function)
{
    return constant_cell(flow, function, VALUE_FUNCTION, function);
}

struct cell *function_looked_up(struct flow *flow, const struct value *name)
{
    const struct known_call *known = name->kind == VALUE_STRING ? known_call_named(name->origin->text) : NULL;
    return known ? constant_cell(flow, known, VALUE_FUNCTION, name->origin) : flow->unknown;
}

struct cell *evaluate_function(struct flow *flow, struct occurrence at)
{
    if (!at.node->symbol->is_method && known_call_named(at.node->symbol->qualified))
        return constant_cell(flow, at.node->symbol, VALUE_FUNCTION, at.node);
    struct cell *all = NULL;
    FOR_EACH (struct node *, function, link_definitions(flow->project, at.node->unit, at.node->symbol))
        all = cell_join(flow, all, function_cell(flow, function), at);
    /* Whoever is handed a generic lambda may call any of its instantiations. */
    FOR_EACH (struct node *, instance,
              at.node->kind == NODE_LAMBDA ? g_hash_table_lookup(flow->operators, at.node->symbol->owner) : NULL)
        if (instance->symbol != at.node->symbol)
            all = cell_join(flow, all, function_cell(flow, instance), at);
    /* These share a table of destructors with clReleaseMemObject, and pass nothing on. */
    static const char *const DESTRUCTORS[] = {"clReleaseContext",
                                              "clReleaseDevice",
                                              "clReleaseKernel",
                                              "clReleaseProgram",
                                              "clReleaseSampler",
                                              "fclose",
                                              "free",
                                              "g_free",
                                              NULL};
    return all || g_strv_contains(DESTRUCTORS, at.node->symbol->qualified) ? all : flow->unknown;
}
