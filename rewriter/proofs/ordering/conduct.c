/* Functions may call each other in a circle, so all that one reaches are settled together. */
#include "proofs/ordering/conduct.h"

#include "facts/link/link.h"

struct behaviour {
    unsigned conduct;
    GPtrArray *callees; /* struct behaviour */
};

static bool stores_unseen(const struct node *unseen)
{
    FOR_EACH_NODE (name, unseen)
        if (name != unseen && !name->is_only_read && name->symbol->kind != SYMBOL_LOCAL && type_is_ordered(name->type))
            return true;
    return false;
}

static unsigned conduct_of_action(struct project *project, const struct node *node, struct action action)
{
    enum call_kind kind = action.kind == ACTION_COMMAND ? call_kind(node) : CALL_NONE;
    switch (action.kind) {
    case ACTION_COMMAND:
        return CONDUCT_COMMANDS | (kind_orders(kind) ? CONDUCT_ORDERS : 0) |
               (kind == CALL_SET_ARGUMENT || kind == CALL_SET_SVM_ARGUMENT || kind == CALL_LAUNCH ? CONDUCT_SETS : 0);
    case ACTION_FOREIGN:
    case ACTION_POLL:
    case ACTION_SIGNAL:
        return CONDUCT_COMMANDS | CONDUCT_ORDERS;
    case ACTION_UNSEEN:
        return node->value & UNSEEN_CALLS_OPENCL ? CONDUCT_COMMANDS | CONDUCT_ORDERS | CONDUCT_SETS
               : stores_unseen(node)             ? CONDUCT_STORES
                                                 : 0;
    case ACTION_CALL:
        return action.operand ? CONDUCT_COMMANDS : 0;
    case ACTION_LOCK:
        return CONDUCT_LOCKS;
    case ACTION_ACCESS:
        return CONDUCT_ACCESSES;
    case ACTION_FREE:
        return CONDUCT_STORES;
    case ACTION_ASSIGN:
        if (node == action.operand || (action.operand->symbol && action.operand->symbol->kind == SYMBOL_LOCAL))
            return 0;
        return type_is_ordered(action.operand->type) || may_be_mapped(project, action.operand) ? CONDUCT_STORES : 0;
    default:
        return 0;
    }
}

/* `fresh` receives the code that is met for the first time. */
static struct behaviour *behaviour_of(struct project *project, const struct node *code, GPtrArray *fresh)
{
    static const char question;
    void **slot = project_memo(project, (struct memo_key){&question, code, NULL, 0});
    if (!*slot) {
        *slot = ARENA_NEW(project->arena, struct behaviour);
        g_ptr_array_add(fresh, (void *)code);
    }
    return *slot;
}

static void read_code(struct project *project, const struct node *code, GPtrArray *fresh)
{
    struct behaviour *own = behaviour_of(project, code, fresh);
    own->callees = g_ptr_array_new();
    FOR_EACH_NODE (node, code) {
        struct action action = action_of(project, node);
        own->conduct |= conduct_of_action(project, node, action);
        FOR_EACH (struct frame *, callee,
                  node->kind != NODE_CALL      ? destructors_run_by(project, node)
                  : action.kind == ACTION_CALL ? flow_callees(project, NULL, node)
                                               : NULL)
            g_ptr_array_add(own->callees, behaviour_of(project, callee->function, fresh));
        bool is_named =
            node_is(node->parent, NODE_UNSEEN) && !node->is_parsed_elsewhere && node->symbol->kind == SYMBOL_FUNCTION;
        FOR_EACH (struct node *, callee, is_named ? link_callees(project, node) : NULL)
            g_ptr_array_add(own->callees, behaviour_of(project, callee, fresh));
    }
}

unsigned conduct_of(struct project *project, const struct node *code)
{
    g_autoptr(GPtrArray) fresh = g_ptr_array_new();
    const struct behaviour *asked = behaviour_of(project, code, fresh);
    FOR_EACH (struct node *, each, fresh)
        read_code(project, each, fresh);
    for (bool has_grown = fresh->len; has_grown;) {
        has_grown = false;
        for (unsigned i = fresh->len; i-- > 0;) {
            struct behaviour *caller = behaviour_of(project, fresh->pdata[i], fresh);
            FOR_EACH (struct behaviour *, callee, caller->callees) {
                has_grown |= (callee->conduct & ~caller->conduct) != 0;
                caller->conduct |= callee->conduct;
            }
        }
    }
    FOR_EACH (struct node *, each, fresh)
        g_clear_pointer(&behaviour_of(project, each, fresh)->callees, g_ptr_array_unref);
    return asked->conduct;
}
