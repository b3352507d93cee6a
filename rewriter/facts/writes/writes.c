/* Sorts the mentions of a variable into those that read it and those that may write it. */
#include "facts/writes/writes.h"

#include "facts/calls/calls.h"
#include "facts/link/link.h"

#include <string.h>

enum { LENDING_DEPTH = 6 };

static bool is_method_call(const struct node *call, const struct node *receiver, const char *name)
{
    return node_is(call, NODE_CALL) && call_has_receiver(call) && call_argument_at(call, 0) == receiver &&
           (!name || strcmp(call->symbol->name, name) == 0);
}

/* No method of the bindings but assignment changes which object a handle means. `buffer()` is the handle itself. */
static struct node *lvalue_of(const struct node *mention)
{
    struct node *lvalue = node_selection(mention), *user = lvalue->parent;
    return is_method_call(user, lvalue, "operator()") && call_is_binding(user) && !call_known(user) ? user : lvalue;
}

static bool is_only_read(struct project *project, const struct node *argument, unsigned depth);

/* Whether a mention of a pointer or reference parameter leaves alone what it was given. */
static bool mention_only_reads(struct project *project, const struct node *mention, unsigned depth)
{
    const struct node *user = node_user(mention);
    if (mention->symbol->type->kind == TYPE_REFERENCE)
        return !node_may_be_written(mention) ||
               (node_is(user, NODE_CALL) && (call_known(user) || is_only_read(project, mention, depth)));
    if (node_is(user, NODE_MEMBER) || node_is(user, NODE_INDEX) || user->op == OP_DEREFERENCE)
        return !node_may_be_written(user);
    if (node_is(user, NODE_CALL))
        return is_only_read(project, mention, depth);
    return user->kind == NODE_SIZEOF || user->kind == NODE_IF || user->op == OP_NOT || user->op == OP_EQUAL ||
           user->op == OP_NOT_EQUAL;
}

/* Whether the call that is given an address or a reference does no more than read through it. */
static bool is_only_read(struct project *project, const struct node *argument, unsigned depth)
{
    const struct node *call = node_user(argument);
    while (argument->parent != call)
        argument = argument->parent;
    const struct type *type = call_parameter_type(call, node_position(argument) - 1);
    if (type && type->element && type->element->is_const)
        return true;
    const GPtrArray *callees = depth ? link_callees(project, call) : NULL;
    FOR_EACH (const struct node *, callee, callees) {
        const struct node *parameter = call_parameter_for(call, callee, argument);
        if (!parameter || !parameter->symbol)
            return false;
        FOR_EACH (const struct node *, mention, link_references(project, callee->unit, parameter->symbol))
            if (!mention_only_reads(project, mention, depth - 1))
                return false;
    }
    return callees && callees->len;
}

/* False if the mention only reads. */
static bool classify(struct project *project, struct write *write)
{
    struct node *target = write->target, *user = write->at = target->parent;
    if (write->mention->kind == NODE_ENTRY) {
        *write =
            (struct write){WRITE_ASSIGN, write->mention, write->mention, write->mention, node_child(write->mention, 0)};
        return true;
    }
    if (!user || !node_may_be_written(target))
        return false;
    if (user->kind == NODE_ASSIGN && node_position(target) == 0) {
        write->kind = user->op == OP_NONE ? WRITE_ASSIGN : WRITE_UPDATE;
        write->value = user->children[1];
    } else if (is_method_call(user, target, "operator=") && user->symbol->is_system) {
        write->kind = WRITE_ASSIGN;
        write->value = call_argument_at(user, 1);
    } else if (node_is_step(user) || user->kind == NODE_UNSEEN) {
        write->kind = user->kind == NODE_UNSEEN ? WRITE_UNSEEN : WRITE_UPDATE;
    } else {
        const struct node *lent = node_address_of(user) ? user : target;
        write->at = node_user(lent);
        write->kind = node_is(write->at, NODE_CALL) ? WRITE_LENT : WRITE_ALIASED;
        bool is_used_as_handle = call_is_binding(user) && (is_method_call(user, target, NULL) || call_is_twin(user));
        return write->kind == WRITE_ALIASED ||
               !(is_used_as_handle || is_only_read(project, lent, settings_budget(project->settings, LENDING_DEPTH)));
    }
    return true;
}

/* A const reference does not count as a write to a number, so it cannot rely on that number's staying as it was. */
static bool is_second_name(const struct symbol *symbol)
{
    return symbol->type->kind == TYPE_REFERENCE && symbol->type->element->kind == TYPE_INTEGER &&
           symbol->kind != SYMBOL_PARAMETER &&
           !(symbol->definition && node_is(symbol->definition->parent, NODE_FOR_RANGE));
}

/* The writers that no mention shows. */
static struct answer has_only_named_writers(struct project *project, const struct unit *unit,
                                            const struct symbol *symbol)
{
    struct arena *arena = project->arena;
    const char *why = NULL;
    if (symbol->is_system || symbol->type->is_volatile)
        why = "may be changed from outside the program's own code";
    else if (is_second_name(symbol))
        why = "is a reference, and changes with what it refers to";
    else if (symbol->kind == SYMBOL_LOCAL || symbol->kind == SYMBOL_PARAMETER || symbol->type->is_const)
        why = NULL;
    else if (symbol->kind == SYMBOL_FIELD && (!symbol->owner || symbol->owner->is_union))
        why = "is a member of a union";
    else if (unit->language == LANGUAGE_OPENCL)
        why = "is memory that the host or another kernel may write";
    else if ((symbol->kind == SYMBOL_FIELD || symbol->key) && unit_is_in_library(unit))
        why = "may be written by the library's users";
    else if (symbol->kind == SYMBOL_GLOBAL && link_definitions(project, unit, symbol)->len == 0)
        why = "is not defined in the project";
    if (why)
        return answer_unknown(symbol->at, arena_printf(arena, "`%s` %s", symbol->name, why));
    return symbol->kind == SYMBOL_FIELD ? record_is_only_named(project, symbol->owner) : answer_of(true);
}

const struct writes *writes_of(struct project *project, const struct unit *unit, const struct symbol *symbol)
{
    static const char question;
    void **slot = project_memo(project, (struct memo_key){&question, symbol, NULL, 0});
    if (*slot)
        return *slot;
    struct writes *writes = *slot = ARENA_NEW(project->arena, struct writes);
    const struct node *home = symbol->kind == SYMBOL_GLOBAL ? NULL : node_function(symbol->definition);
    writes->all = arena_list(project->arena);
    writes->is_complete = has_only_named_writers(project, unit, symbol);
    FOR_EACH (struct node *, mention, link_references(project, unit, symbol)) {
        struct write write = {.mention = mention, .target = lvalue_of(mention)};
        writes->is_captured |= home && node_function(mention) != home;
        if (!classify(project, &write))
            continue;
        g_ptr_array_add(writes->all, memcpy(ARENA_NEW(project->arena, struct write), &write, sizeof write));
        if (write.kind == WRITE_UNSEEN && surely(writes->is_complete))
            writes->is_complete = answer_unknown(
                mention->expansion, arena_printf(project->arena, "%s names `%s`", write.at->text, symbol->name));
    }
    return writes;
}

bool variable_is_fixed(struct project *project, const struct unit *unit, const struct symbol *symbol)
{
    const struct writes *writes = writes_of(project, unit, symbol);
    return writes->all->len == 0 && surely(writes->is_complete);
}
