/* Stores that name no variable. What is reached through a pointer or a reference may be any place of its type, so they
 * are listed by type, in one walk of the hosts. */
#include "facts/calls/calls.h"
#include "facts/link/link.h"
#include "facts/writes/writes.h"

#include <string.h>

struct stores {
    struct project *project;
    GHashTable *by_type; /* see type_key -> nodes */
    GHashTable *raw;     /* a record's name -> the node that may fill it as bytes */
};

static const char *type_key(const struct type *type)
{
    type = type_referent(type);
    if (!type || (type->kind != TYPE_POINTER && type->kind != TYPE_ARRAY))
        return type ? type->name : NULL;
    if (type->kind == TYPE_ARRAY)
        return type_key(type->element);
    g_autofree char *key = g_strconcat("*", type_key(type->element), NULL);
    return g_intern_string(key);
}

static void add_store(struct stores *stores, const struct type *type, const struct node *at)
{
    if (type)
        g_ptr_array_add(table_list(stores->project->arena, stores->by_type, type_key(type)), (void *)at);
}

static void mark_raw(struct stores *stores, const struct type *type, const struct node *at)
{
    while (type && type->kind == TYPE_ARRAY)
        type = type->element;
    if (!type || type->kind != TYPE_RECORD || g_hash_table_contains(stores->raw, type->name))
        return;
    g_hash_table_insert(stores->raw, (void *)type->name, (void *)at);
    FOR_EACH (const struct symbol *, field, type->fields)
        mark_raw(stores, field->type, at);
    FOR_EACH (const struct type *, base, type->bases)
        mark_raw(stores, base, at);
}

/* These leave a record's fields unset or 0. */
static bool only_manages_memory(const struct node *call)
{
    static const char *const NAMES[] = {"malloc", "calloc", "realloc", "free", "memset", NULL};
    return node_is(call, NODE_CALL) && call->symbol && call->symbol->is_system &&
           g_strv_contains(NAMES, call->symbol->name);
}

static bool is_foreign_call(struct project *project, const struct node *call)
{
    return node_is(call, NODE_CALL) && call->symbol && link_callees(project, call)->len == 0;
}

/* A pointer that is given to code with no body here, or that is made from a pointer to something else. */
static void add_pointer(struct stores *stores, const struct node *pointer)
{
    const struct node *user = node_user(pointer), *operand = node_bare(pointer);
    bool is_receiver = node_is(user, NODE_CALL) && call_has_receiver(user) && node_position(pointer) == 1;
    bool is_lent = is_foreign_call(stores->project, user) && !is_receiver && !pointer->type->element->is_const;
    bool is_fresh = only_manages_memory(operand) || node_is_null(operand);
    bool is_untyped = operand->type && operand->type->element && operand->type->element->kind == TYPE_VOID;
    if ((is_lent && !call_known(user)) || node_is(user, NODE_DELETE))
        add_store(stores, pointer->type->element, user);
    if ((is_lent && !only_manages_memory(user)) || (pointer->kind == NODE_CAST && !is_fresh))
        mark_raw(stores, pointer->type->element, pointer);
    if (is_untyped && !is_fresh && (node_is(user, NODE_VARIABLE) || node_is(user, NODE_ASSIGN)) && user->type)
        mark_raw(stores, user->type->element, pointer);
}

static bool is_indirect(const struct node *lvalue)
{
    if (lvalue->kind == NODE_NAME || lvalue->kind == NODE_MEMBER)
        return lvalue->symbol && lvalue->symbol->type->kind == TYPE_REFERENCE;
    return lvalue->kind == NODE_INDEX || lvalue->op == OP_DEREFERENCE ||
           (lvalue->kind == NODE_CALL && lvalue->symbol && lvalue->symbol->type->element &&
            lvalue->symbol->type->element->kind == TYPE_REFERENCE);
}

/* An lvalue that is replaced as a whole, or lent to code with no body here that may do so. */
static void add_lvalue(struct stores *stores, const struct node *lvalue)
{
    const struct node *user = lvalue->parent;
    if (!user || node_selection(lvalue) != lvalue || !node_may_be_written(lvalue))
        return;
    bool is_receiver = user->kind == NODE_CALL && call_has_receiver(user) && node_position(lvalue) == 1;
    bool is_assigned = is_receiver ? strcmp(user->symbol->name, "operator=") == 0
                                   : user->kind == NODE_ASSIGN || node_is_step(user) || user->kind == NODE_UNSEEN;
    if (is_assigned || (is_foreign_call(stores->project, user) && !call_is_binding(user)))
        add_store(stores, lvalue->type, user);
}

static const struct stores *stores_of(struct project *project)
{
    static const char question;
    void **slot = project_memo(project, (struct memo_key){&question, NULL, NULL, 0});
    if (*slot)
        return *slot;
    struct stores *stores = *slot = ARENA_NEW(project->arena, struct stores);
    *stores = (struct stores){project, arena_table(project->arena), arena_table(project->arena)};
    FOR_EACH (const struct unit *, unit, project->hosts) {
        FOR_EACH (const struct node *, root, unit->roots) {
            FOR_EACH_NODE (node, root) {
                const struct type *type = node->kind >= NODE_NAME ? type_referent(node->type) : NULL;
                if (type && (type->kind == TYPE_POINTER || type->kind == TYPE_ARRAY) && type->element)
                    add_pointer(stores, node);
                if (type && (type->kind == TYPE_RECORD || is_indirect(node)))
                    add_lvalue(stores, node);
            }
        }
    }
    return stores;
}

static const GPtrArray *writes_of_type(struct project *project, const struct type *type)
{
    return g_hash_table_lookup(stores_of(project)->by_type, type_key(type));
}

struct answer record_is_only_named(struct project *project, const struct type *record)
{
    const struct node *at = g_hash_table_lookup(stores_of(project)->raw, record->name);
    return at ? answer_unknown(node_place(at),
                               arena_printf(project->arena, "a `%s` may be filled as bytes", record->name))
              : answer_of(true);
}

/* A record that is lent to the project's own code is written there by field or as a whole, which both show. */
static void add_named_writes(struct project *project, const struct node *part, struct changes *changes,
                             GPtrArray *nodes)
{
    const struct writes *writes = writes_of(project, part->unit, part->symbol);
    const struct type *type = type_referent(part->type);
    bool is_own_record = type->kind == TYPE_RECORD && !type->is_system;
    bool has_alias = part->symbol->type->kind == TYPE_REFERENCE;
    FOR_EACH (const struct write *, write, writes->all) {
        has_alias |= write->kind == WRITE_ALIASED;
        bool is_of_fields =
            write->kind == WRITE_LENT ? link_callees(project, write->at)->len : write->target != write->mention;
        if (write->mention->kind != NODE_ENTRY && !(is_own_record && is_of_fields))
            g_ptr_array_add(nodes, write->at);
        if (write->kind == WRITE_UNSEEN && (write->at->is_unsettled || !node_function(write->at)))
            changes->is_complete = answer_and(changes->is_complete, writes->is_complete);
    }
    if (part->symbol->type->is_volatile)
        changes->is_complete = answer_and(changes->is_complete, writes->is_complete);
    FOR_EACH (struct node *, store, has_alias ? writes_of_type(project, type) : NULL)
        g_ptr_array_add(nodes, store);
}

const struct changes *writes_changing(struct project *project, const struct node *expression)
{
    static const char question;
    void **slot = project_memo(project, (struct memo_key){&question, expression, NULL, 0});
    if (*slot)
        return *slot;
    struct changes *changes = *slot = ARENA_NEW(project->arena, struct changes);
    g_autoptr(GPtrArray) nodes = g_ptr_array_new();
    changes->is_complete = answer_of(true);
    FOR_EACH_NODE (part, expression) {
        bool is_field = part->kind == NODE_MEMBER && part->symbol && part->symbol->kind == SYMBOL_FIELD;
        bool is_named = is_field || (part->kind == NODE_NAME && node_variable(part));
        const struct type *stored = is_field ? part->symbol->owner : !is_named && is_indirect(part) ? part->type : NULL;
        if (is_named)
            add_named_writes(project, part, changes, nodes);
        FOR_EACH (struct node *, store, stored ? writes_of_type(project, stored) : NULL)
            g_ptr_array_add(nodes, store);
    }
    changes->nodes = calls_leading_to(project, nodes);
    return changes;
}
