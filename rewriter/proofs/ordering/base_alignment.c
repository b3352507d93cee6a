/* The answer is followed through every variable, field, parameter and result that it is copied to. One conversion, or
 * one step out of sight, anywhere, and nothing is said. */
#include "proofs/ordering/base_alignment.h"

#include "facts/calls/calls.h"
#include "facts/link/link.h"
#include "model/token.h"

enum { BASE_ADDRESS_ALIGN = 0x1019 };

struct trace_of_bits {
    struct project *project;
    GHashTable *seen;
    const struct node *rounding;
    bool may_be_converted;
};

static void follow(struct trace_of_bits *trace, const struct node *value);

static void follow_holder(struct trace_of_bits *trace, const struct node *holder)
{
    while (node_is(holder, NODE_INDEX))
        holder = holder->children[0];
    if (!holder || !holder->symbol || holder->kind == NODE_CALL || holder->symbol->type->kind == TYPE_POINTER ||
        holder->symbol->type->kind == TYPE_REFERENCE) {
        trace->may_be_converted = true;
        return;
    }
    if (!g_hash_table_add(trace->seen, link_identity(trace->project, holder->unit, holder->symbol)))
        return;
    FOR_EACH (struct node *, reference, link_references(trace->project, holder->unit, holder->symbol))
        follow(trace, reference);
}

/* Whether an expression has a factor that turns bits into bytes, or bytes into bits. */
static bool has_factor_of_eight(const struct node *expression)
{
    FOR_EACH_NODE (node, expression)
        if (node->kind == NODE_NUMBER && node->has_value && node->value &&
            (node->parent->op == OP_SHIFT_LEFT || node->parent->op == OP_SHIFT_RIGHT || node->value % 8 == 0))
            return true;
    return false;
}

static void follow_arithmetic(struct trace_of_bits *trace, const struct node *value, const struct node *user)
{
    bool is_right = node_within(value, user->children[1]);
    const struct node *other = user->children[!is_right];
    switch (user->op) {
    case OP_DIVIDE:
    case OP_REMAINDER:
        if (!is_right || (other->kind != NODE_NAME && node_bare(other)->op == OP_MULTIPLY &&
                          has_factor_of_eight(other) && !other->has_value))
            trace->may_be_converted = true;
        else if (!trace->rounding)
            trace->rounding = user;
        break;
    case OP_BIT_AND:
        /* `align & (align - 1)` only tests for a power of two. */
        if (!trace->rounding && !other->has_value && !nodes_alike(node_bare(other), node_child(node_bare(value), 0)) &&
            node_bare(value)->count && node_bare(value)->kind != NODE_MEMBER)
            trace->rounding = user;
        break;
    case OP_SHIFT_RIGHT:
        trace->may_be_converted = true;
        break;
    case OP_SUBTRACT:
        if (other->has_value)
            follow(trace, user);
        break;
    default:
        break;
    }
}

static void follow_argument(struct trace_of_bits *trace, const struct node *value, const struct node *call)
{
    static const char *const CHOOSERS[] = {"std::max", "std::min", "std::lcm", NULL};
    const GPtrArray *callees = link_callees(trace->project, call);
    FOR_EACH (struct node *, callee, callees)
        follow_holder(trace, call_parameter_for(call, callee, value));
    if (call->symbol && g_strv_contains(CHOOSERS, call->symbol->qualified))
        follow(trace, call);
    else if (!callees || !callees->len)
        trace->may_be_converted |= !call->symbol || !call->symbol->is_system;
}

static void follow(struct trace_of_bits *trace, const struct node *value)
{
    const struct node *user = node_user(value);
    if (!user || value->kind == NODE_ENTRY ||
        (user->kind == NODE_ASSIGN && user->op == OP_NONE && node_within(value, user->children[0])))
        return;
    if (user->kind == NODE_UNSEEN)
        trace->may_be_converted = true;
    else if (user->kind == NODE_VARIABLE || user->kind == NODE_ENTRY)
        follow_holder(trace, user);
    else if (user->kind == NODE_ASSIGN && user->op == OP_NONE)
        follow_holder(trace, node_unparen(user->children[0]));
    else if (user->kind == NODE_ASSIGN || user->kind == NODE_BINARY)
        follow_arithmetic(trace, value, user);
    else if (user->kind == NODE_CHOICE || user->op == OP_COMPLEMENT || user->op == OP_NEGATE ||
             (user->kind == NODE_INDEX && node_within(value, user->children[0])))
        follow(trace, user);
    else if (user->kind == NODE_CALL)
        follow_argument(trace, value, user);
    else if (user->op == OP_ADDRESS)
        trace->may_be_converted |= !call_known(node_user(user));
    else if (user->kind == NODE_RETURN && g_hash_table_add(trace->seen, node_function(user)))
        FOR_EACH (struct node *, call, link_callers(trace->project, node_function(user)))
            follow(trace, call);
}

const struct node *alignment_taken_for_bytes(struct project *project, const struct node *call)
{
    if (call_kind(call) != CALL_QUERY_DEVICE)
        return NULL;
    const struct node *query = node_bare(call_argument(call, ROLE_QUERY)), *result = call_argument(call, ROLE_RESULT);
    if (query ? !query->has_value || query->value != BASE_ADDRESS_ALIGN
              : !span_has_word(call->expansion, "CL_DEVICE_MEM_BASE_ADDR_ALIGN") || call->type->kind != TYPE_INTEGER ||
                    call->place != PLACE_FILE)
        return NULL;
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    struct trace_of_bits trace = {project, seen, NULL, false};
    if (result)
        follow_holder(&trace, node_unparen(node_address_of(result)));
    else
        follow(&trace, call);
    return trace.may_be_converted ? NULL : trace.rounding;
}
