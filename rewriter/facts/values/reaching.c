/* Searches a function's graph backwards, from a mention of a variable to the writes before it. A search ends at an
 * earlier mention whose answer is known, so asking about all of them in turn takes linear time. */
#include "facts/control/control.h"
#include "facts/values/values.h"
#include "model/known_call.h"

static const char question;

/* A variable's writes by the node that makes them, or why their places in the graph do not tell the whole story. */
struct history {
    GHashTable *by_node;
    struct answer is_ordered;
};

/* Unlike the API, other code may keep an address and write through it later. */
static bool happens_in_place(const struct write *write, const struct control *control)
{
    if (write->kind == WRITE_ALIASED || (write->kind == WRITE_LENT && !call_known(write->at)))
        return false;
    return node_function(write->at) == control->function && !(write->kind == WRITE_UNSEEN && write->at->is_unsettled);
}

static const struct history *history_of(struct project *project, const struct node *name, const struct writes *writes)
{
    void **slot = project_memo(project, (struct memo_key){&question, name->symbol, NULL, 1});
    if (*slot)
        return *slot;
    struct history *history = *slot = ARENA_NEW(project->arena, struct history);
    const struct control *control = control_of(project, node_function(name->symbol->definition));
    *history = (struct history){arena_table(project->arena), answer_of(true)};
    FOR_EACH (struct write *, write, writes->all) {
        g_hash_table_insert(history->by_node, write->at, write);
        if (!happens_in_place(write, control))
            history->is_ordered =
                answer_unknown(node_place(write->mention),
                               arena_printf(project->arena, "`%s` may be written at any time", name->symbol->name));
    }
    return history;
}

/* The graph orders operands from left to right, but a compiler need not. */
static bool is_unsequenced(const struct node *name, const struct history *history)
{
    const struct node *whole = name;
    while (whole->parent && !node_is_statement(whole) && whole->parent->kind >= NODE_NAME)
        whole = whole->parent;
    FOR_EACH_NODE (node, whole) {
        if (!g_hash_table_contains(history->by_node, node) || node_within(name, node))
            continue;
        const struct node *common = node;
        while (common != whole && !node_within(name, common))
            common = common->parent;
        if (common->kind == NODE_CALL || common->kind == NODE_ASSIGN ||
            (common->kind == NODE_BINARY && common->op != OP_COMMA && common->op != OP_AND && common->op != OP_OR))
            return true;
    }
    return false;
}

/* Whether the search ends at a point. */
static bool take(struct project *project, const struct point *point, const struct symbol *variable,
                 const struct history *history, struct reaching *found)
{
    const struct node *node = point->kind == POINT_NODE ? point->node : NULL;
    const struct write *write = node ? g_hash_table_lookup(history->by_node, node) : NULL;
    const struct reaching *earlier = node_is(node, NODE_NAME) && node->symbol == variable
                                         ? *project_memo(project, (struct memo_key){&question, node, NULL, 0})
                                         : NULL;
    if (write) {
        list_add_once(found->writes, write);
        if (write->kind == WRITE_UNSEEN)
            found->is_known = writes_of(project, node->unit, variable)->is_complete;
    } else if (earlier && earlier != found && surely(earlier->is_known)) {
        list_merge(found->writes, earlier->writes);
        found->has_start |= earlier->has_start;
    } else if (node == variable->definition || !point->previous) {
        found->has_start |= point->is_reachable;
    } else {
        return false;
    }
    return true;
}

static void search(struct project *project, const struct point *start, const struct history *history,
                   struct reaching *found)
{
    g_autoptr(GPtrArray) pending = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_ptr_array_add(pending, (void *)start);
    FOR_EACH (const struct point *, point, pending)
        for (const struct edge *edge = point->previous; edge; edge = edge->other)
            if (edge->point->is_reachable && g_hash_table_add(seen, edge->point) &&
                !take(project, edge->point, start->node->symbol, history, found))
                g_ptr_array_add(pending, edge->point);
}

const struct reaching *value_reaching(struct project *project, const struct node *name)
{
    void **slot = project_memo(project, (struct memo_key){&question, name, NULL, 0});
    if (*slot)
        return *slot;
    struct reaching *found = *slot = ARENA_NEW(project->arena, struct reaching);
    const struct symbol *symbol = node_is(name, NODE_NAME) ? name->symbol : NULL;
    *found = (struct reaching){arena_list(project->arena), false,
                               answer_unknown(node_place(name), "it is no local variable")};
    if (!symbol || (symbol->kind != SYMBOL_LOCAL && symbol->kind != SYMBOL_PARAMETER) ||
        !node_function(symbol->definition))
        return found;
    const struct writes *writes = writes_of(project, name->unit, symbol);
    if (writes->all->len == 0 || symbol->type->is_volatile) {
        found->has_start = true;
        found->is_known = writes->is_complete;
        return found;
    }
    const struct history *history = history_of(project, name, writes);
    const struct point *point = control_point(control_of(project, node_function(symbol->definition)), name);
    if (!point || point->node != name || is_unsequenced(name, history))
        found->is_known.doubt.reason = "its place among the writes is not fixed";
    else if (surely(found->is_known = history->is_ordered))
        search(project, point, history, found);
    return found;
}

struct node *value_given(struct project *project, const struct node *name)
{
    const struct reaching *reaching = value_reaching(project, name);
    if (!surely(reaching->is_known) || reaching->writes->len + reaching->has_start != 1)
        return NULL;
    if (reaching->has_start)
        return name->symbol->kind == SYMBOL_LOCAL ? node_child(name->symbol->definition, 0) : NULL;
    const struct write *write = reaching->writes->pdata[0];
    return write->kind == WRITE_ASSIGN && node_unparen(write->target) == write->mention ? write->value : NULL;
}
