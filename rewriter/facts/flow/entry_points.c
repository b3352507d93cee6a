/* Where values enter and leave the analysed code. */
#include "facts/flow/builder.h"
#include "facts/link/link.h"
#include "model/path.h"
#include "model/token.h"

#include <string.h>

void add_exit(struct flow *flow, struct escape escape, struct cell *cell, const struct type *type)
{
    if (!cell && !type)
        return;
    struct exit *exit = ARENA_NEW(flow->arena, struct exit);
    *exit = (struct exit){escape, cell, type};
    g_ptr_array_add(flow->exits, exit);
}

static bool is_only_in_libraries(const struct unit *unit)
{
    FOR_EACH (const struct program *, program, unit->programs)
        if (program->main)
            return false;
    return true;
}

static bool is_place_for_handle(const struct type *type)
{
    return type && type->element && !handle_kinds(type) && !type->element->is_const && type_is_memory(type->element);
}

static void open_parameter(struct flow *flow, struct frame_state *state, struct node *parameter, struct escape *exit,
                           bool is_dead)
{
    const struct type *type = parameter->symbol ? parameter->symbol->type : NULL;
    bool is_result = is_place_for_handle(type);
    if (!type || (is_dead && !is_result))
        return;
    struct cell *given = flow->unknown;
    if (is_result) {
        given = cell_holding(flow, VALUE_UNKNOWN, (struct occurrence){parameter, &state->frame}, NULL);
        cell_object(given)->exit = exit;
    }
    add_copy(flow, given, symbol_cell(flow, &state->frame, parameter->unit, parameter->symbol), exit->at);
}

/* Whether a header that names a function shows a field too, by itself or through its #includes. */
static bool is_shown_with(const struct node *function, const struct symbol *field)
{
    const struct unit *unit = function->unit;
    g_autoptr(GPtrArray) shown = g_ptr_array_new();
    FOR_EACH (struct source *, header, unit->sources)
        if (header != unit->source && span_has_word((struct span){header, 0, header->size}, function->symbol->name))
            g_ptr_array_add(shown, header);
    FOR_EACH (const struct source *, header, shown)
        FOR_EACH (const struct inclusion *, inclusion, unit->inclusions)
            if (inclusion->directive.source == header && inclusion->source)
                list_add_once(shown, inclusion->source);
    return shown->len == 0 || list_has(shown, field->at.source);
}

/* Users can open a record that a public function takes or gives, unless all they are shown is its name. */
static void open_record(struct flow *flow, struct escape exit, const struct type *type)
{
    const struct type *record = type;
    while (record && record->element)
        record = record->element;
    if (record && record->fields && record->fields->len && !is_shown_with(exit.at.node, record->fields->pdata[0]))
        exit.kind = ESCAPE_OPAQUE;
    add_exit(flow, exit, NULL, type);
}

/* Unseen code may call what no seen code calls. What looks dead is given nothing, so that it spoils no field, but a
 * handle that it returns has escaped all the same: a closed library may be linked against it. */
static void open_entry_point(struct flow *flow, struct frame_state *state)
{
    struct node *function = state->frame.function;
    const struct symbol *symbol = function->symbol;
    bool is_dead = function_is_dead(flow, function);
    bool is_exported = symbol->key && function->expansion.source == function->unit->source;
    bool is_library = is_only_in_libraries(function->unit);
    struct escape *exit = ARENA_NEW(flow->arena, struct escape);
    *exit = (struct escape){ESCAPE_PUBLIC, {function, &state->frame}, NULL};
    bool is_public = !symbol->is_instance && (is_library ? !is_dead : is_exported && !symbol->is_method);
    if (is_public)
        add_exit(flow, *exit, state->result, NULL);
    if (is_public && is_library && !symbol->is_method) {
        open_record(flow, *exit, symbol->type->element);
        FOR_EACH (const struct type *, parameter, symbol->type->arguments)
            open_record(flow, *exit, parameter);
    }
    /* An unused constructor or operator of a program is not called from outside. */
    if (!is_library && (symbol->is_constructor || strcmp(symbol->name, "operator=") == 0) && !symbol->is_instance)
        return;
    for (unsigned i = 0; i < function_parameter_count(function); i++)
        open_parameter(flow, state, function->children[i], exit, is_dead);
    if (!is_dead) {
        add_copy(flow, flow->unknown, state->extra_arguments, exit->at);
        add_copy(flow, flow->unknown, state->self, exit->at);
    }
}

/* A library's own code and its tests may call a function that its users call too. A declaration under `include` is a
 * sign of that, which only ever adds an escape. */
static bool is_published(struct flow *flow, const struct node *function)
{
    const struct symbol *symbol = function->symbol;
    if (!symbol->key || symbol->is_method || !type_is_memory(symbol->type->element))
        return false;
    FOR_EACH (struct source *, header, function->unit->sources)
        if (header != function->expansion.source && path_is_within(flow->project->settings->root, header->path) &&
            strstr(header->path + strlen(flow->project->settings->root), "/include/") &&
            span_has_word((struct span){header, 0, header->size}, symbol->name))
            return true;
    return false;
}

bool function_may_have_users(const struct node *function)
{
    bool is_linkable = function->symbol->key && !function->symbol->is_instance && is_only_in_libraries(function->unit);
    FOR_EACH (struct source *, header, is_linkable ? function->unit->sources : NULL)
        if (header != function->unit->source && word_from(header, 0, function->symbol->name))
            return true;
    return false;
}

static bool writes_through(struct flow *flow, const struct node *parameter)
{
    FOR_EACH (const struct node *, name, link_references(flow->project, parameter->unit, parameter->symbol))
        if (node_may_be_written(parameter->symbol->type->kind == TYPE_POINTER ? node_user(name) : name))
            return true;
    return false;
}

/* Whether users call what the library calls too is not known, so a buffer that it gives out is in doubt. */
static void open_called_function(struct flow *flow, struct frame_state *state)
{
    struct node *function = state->frame.function;
    struct escape exit = {ESCAPE_OPAQUE, {function, &state->frame}, NULL};
    if (type_is_memory(type_referent(function->symbol->type->element)) && function_may_have_users(function))
        add_exit(flow, exit, state->result, NULL);
    for (unsigned i = 0; i < function_parameter_count(function); i++) {
        const struct symbol *parameter = function->children[i]->symbol;
        if (parameter && is_place_for_handle(parameter->type) && writes_through(flow, function->children[i]) &&
            function_may_have_users(function))
            add_exit(flow, exit, symbol_cell(flow, &state->frame, function->unit, parameter), NULL);
    }
}

/* They may get what any of the function's frames gives. */
static void open_to_unseen_callers(struct flow *flow, struct frame_state *first)
{
    const struct node *function = first->frame.function;
    const GPtrArray *frames = g_hash_table_lookup(flow->activations, function);
    const GPtrArray *callers = link_unseen_callers(flow->project, function);
    if (frames->pdata[0] != first || !callers->len || !type_carries(function->symbol->type->element))
        return;
    struct cell *results = cell_new(flow, first->result->type);
    FOR_EACH (struct frame_state *, state, frames)
        add_copy(flow, state->result, results, (struct occurrence){0});
    FOR_EACH (struct node *, unseen, callers)
        add_exit(flow, (struct escape){ESCAPE_UNSEEN, {unseen, NULL}, NULL}, results, NULL);
}

void open_entry_points(struct flow *flow)
{
    for (unsigned i = 0, count = flow->frames->len; i < count; i++) {
        struct frame_state *state = flow->frames->pdata[i];
        struct occurrence at = {state->frame.function, &state->frame};
        if (at.node)
            open_to_unseen_callers(flow, state);
        if (at.node && state->callers->len == 0 && !state->is_for_users)
            open_entry_point(flow, state);
        else if (at.node && is_published(flow, at.node))
            add_exit(flow, (struct escape){ESCAPE_PUBLIC, at, NULL}, state->result, NULL);
        else if (at.node)
            open_called_function(flow, state);
    }
}
