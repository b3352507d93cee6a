/* Finds the constants that a text is searched for, cut at, or compared with. */
#include "facts/calls/calls.h"
#include "facts/writes/writes.h"
#include "kernels/trail.h"

#include <string.h>

enum { FARTHEST_CONSTANT = 6 }; /* variables and calls between a constant and its use */

struct gathering {
    GPtrArray *found;
    GHashTable *seen;
    bool is_computed; /* arithmetic at run time lies between them and their use */
};

static void gather(struct trail trail, struct gathering *gathering, const struct node *node, int reach);

/* A generator prints into one array thousands of times, and each of its uses asks about all of those. */
static enum text_effect effect_of(struct trail trail, const struct node *call)
{
    static const char question;
    void **slot = project_memo(trail.search->project, (struct memo_key){.question = &question, .first = call});
    *slot = *slot ? *slot : GINT_TO_POINTER(1 + text_call_of(call).effect);
    return GPOINTER_TO_INT(*slot) - 1;
}

static void gather_values(struct trail trail, struct gathering *gathering, const struct node *mention,
                          const struct symbol *variable, int reach)
{
    const struct node *definition = variable->definition;
    const bool is_item = definition && node_is(definition->parent, NODE_FOR_RANGE);
    gather(trail, gathering, is_item ? definition->parent->children[1] : node_child(definition, 0), reach);
    FOR_EACH (const struct write *, write, writes_of(trail.search->project, mention->unit, variable)->all) {
        gathering->is_computed |= write->kind == WRITE_UPDATE;
        if (write->kind == WRITE_ASSIGN)
            gather(trail, gathering, write->value, reach);
        else if (write->kind == WRITE_LENT && effect_of(trail, write->at) == TEXT_STORED)
            gather(trail, gathering, write->at, reach);
    }
}

static void gather(struct trail trail, struct gathering *gathering, const struct node *node, int reach)
{
    node = node_bare(node);
    if (!node || reach < 0 || node->kind == NODE_DEFAULT || !g_hash_table_add(gathering->seen, (void *)node))
        return;
    const struct symbol *variable = node->kind == NODE_MEMBER ? node->symbol : node_variable(node);
    if (node->kind == NODE_STRING || node->has_value || node->is_unsettled ||
        (node->kind == NODE_LIST && type_holds_characters(node->type))) {
        g_ptr_array_add(gathering->found, (void *)node);
    } else if (variable && variable->definition && variable->kind == SYMBOL_PARAMETER) {
        const GPtrArray *calls = trail_leave(&trail, variable->definition->parent);
        FOR_EACH (const struct node *, call, calls)
            gather(trail, gathering, call_argument_for(call, variable->definition), reach - 1);
    } else if (variable && !variable->is_system) {
        gather_values(trail, gathering, node, variable, reach - 1);
    } else if (node->kind == NODE_CALL) {
        enum text_effect effect = effect_of(trail, node);
        bool passes = effect == TEXT_PASSED || effect == TEXT_STORED || (node->symbol && node->symbol->is_constructor);
        for (unsigned i = 0; passes && i < call_argument_count(node); i++)
            gather(trail, gathering, call_argument_at(node, i), reach);
    } else {
        gathering->is_computed |= node->kind == NODE_BINARY;
        for (unsigned i = node->kind == NODE_CHOICE; i < (node->kind == NODE_INDEX ? 1 : node->count); i++)
            gather(trail, gathering, node->children[i], reach);
    }
}

static bool is_line_end(const struct node *constant)
{
    return constant->kind == NODE_STRING ? strchr(constant->text, '\n') || strstr(constant->text, "\\n")
                                         : constant->value == '\n';
}

void trail_note(struct trail trail, enum bearing bearing, const struct node *operand)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) found = g_ptr_array_new();
    struct gathering gathering = {found, seen, false};
    struct custody *custody = trail.search->custody;
    gather(trail, &gathering, operand, FARTHEST_CONSTANT);
    /* A hash's seed is no checksum, and the first size of a buffer that grows is no bound. */
    if (gathering.is_computed && (bearing == BEARING_DIGEST || bearing == BEARING_LENGTH))
        return;
    FOR_EACH (const struct node *, constant, found) {
        list_add_once(custody->constants[bearing], constant);
        if (bearing == BEARING_NEEDLE && is_line_end(constant))
            list_add_once(custody->line_ends, operand);
    }
}

void note_arguments(struct trail trail, const struct node *call, const struct node *followed)
{
    const enum text_effect effect = text_call_of(call).effect;
    const char *name = call->symbol ? call->symbol->name : "";
    const bool picks_element = name_is_any(name, "operator[] at operator+ next advance") &&
                               call_argument_count(call) > 1 && !type_holds_characters(call_argument_at(call, 0)->type);
    /* The room for a line, and a number that is printed, say nothing about the text. */
    const bool takes_positions =
        effect != TEXT_READ_LINE && !strstr(name, "printf") && !name_is_any(name, "operator<< to_string");
    const unsigned count = MIN(call_argument_count(call), name_is_any(name, "regex_replace") ? 2 : UINT_MAX);
    for (unsigned i = 0; i < count; i++) {
        const struct node *argument = call_argument_at(call, i);
        const struct type *type = type_referent(argument->type);
        const bool is_letter = type_is_character(type) || (argument->kind == NODE_NUMBER && argument->spelling.source &&
                                                           *span_text(argument->spelling) == '\'');
        if (node_within(followed, argument))
            continue;
        if (type->kind == TYPE_INTEGER && !is_letter)
            trail_note(trail, picks_element ? BEARING_ELEMENT : BEARING_POSITION, takes_positions ? argument : NULL);
        else if ((effect == TEXT_UNKNOWN || effect == TEXT_SEARCHED) && (followed || i > 0))
            trail_note(trail, BEARING_NEEDLE, argument);
    }
}
