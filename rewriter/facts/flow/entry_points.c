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

static bool is_handle_of(const struct type *type, enum value_kind kind)
{
    while (type && !handle_kinds(type) && type->element && type->kind != TYPE_FUNCTION)
        type = type->element;
    return handle_kinds(type) & KIND_BIT(kind);
}

bool function_takes_handle(const struct node *function, enum value_kind kind)
{
    FOR_EACH (const struct type *, parameter, function->symbol->type->arguments)
        if (is_handle_of(parameter, kind))
            return true;
    return false;
}

static bool is_reached_by_main(const struct unit *unit)
{
    FOR_EACH (const struct program *, program, unit->programs)
        if (program->main)
            return true;
    return false;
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

/* A declaration under `include` says more than that a library's function may have users: the buffer that it returns is
 * theirs. */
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

/* Unseen code may call what no seen code calls. What looks dead is given nothing, so that it spoils no field, but a
 * handle that it returns has escaped all the same: a closed library may be linked against it. */
static void open_entry_point(struct flow *flow, struct frame_state *state)
{
    struct node *function = state->frame.function;
    const struct symbol *symbol = function->symbol;
    bool is_dead = function_is_dead(flow, function);
    bool is_exported = symbol->key && function->expansion.source == function->unit->source;
    bool is_library = unit_is_shipped(function->unit);
    struct escape *exit = ARENA_NEW(flow->arena, struct escape);
    *exit = (struct escape){ESCAPE_PUBLIC, {function, &state->frame}, NULL};
    bool is_public = !symbol->is_instance && (is_library ? !is_dead : is_exported && !symbol->is_method);
    /* A file that a `main` reaches may be that program's own, and the function merely unused. */
    if (is_library && is_reached_by_main(function->unit))
        exit->kind = ESCAPE_OPAQUE;
    bool is_for_others = is_exported && !symbol->is_method &&
                         (is_handle_of(symbol->type->element, VALUE_KERNEL) || is_published(flow, function));
    if (is_public)
        add_exit(flow, (struct escape){is_for_others ? ESCAPE_PUBLIC : exit->kind, exit->at, NULL}, state->result,
                 NULL);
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

static bool writes_through(struct flow *flow, const struct node *parameter)
{
    FOR_EACH (const struct node *, name, link_references(flow->project, parameter->unit, parameter->symbol))
        if (node_may_be_written(parameter->symbol->type->kind == TYPE_POINTER ? node_user(name) : name))
            return true;
    return false;
}

/* A kernel that is made from the caller's own program is not the project's. */
static bool is_given_out(const struct node *function, const struct type *type)
{
    return is_handle_of(type, VALUE_SLICE) ||
           (is_handle_of(type, VALUE_KERNEL) && !function_takes_handle(function, VALUE_PROGRAM));
}

static void open_users_parameter(struct flow *flow, struct escape exit, const struct node *parameter)
{
    const struct type *type = parameter->symbol->type;
    struct frame *frame = exit.at.frame;
    bool is_result = type->element && !handle_kinds(type) && !type->element->is_const &&
                     is_given_out(frame->function, type) && writes_through(flow, parameter);
    bool takes_kernel = !is_result && !frame->call && is_handle_of(type, VALUE_KERNEL);
    if ((!is_result && !takes_kernel) || !function_may_have_users(flow->project, frame->function))
        return;
    struct cell *cell = parameter_cell(flow, state_of(frame), parameter);
    if (is_result)
        add_exit(flow, exit, cell, NULL);
    else
        add_copy(flow, flow->unknown, cell, exit.at);
}

static void open_users_record(struct flow *flow, struct escape exit, const struct type *type)
{
    const struct type *record = type;
    while (record && record->element)
        record = record->element;
    if (record && record->fields && record->fields->len && !record->is_system &&
        function_may_have_users(flow->project, exit.at.node) && is_shown_with(exit.at.node, record->fields->pdata[0]))
        add_exit(flow, exit, NULL, type);
}

/* Whether users call what the project calls too, or what a header defines, is not known, so the handles that it gives
 * out are in doubt, and so is the kernel that it takes. */
static void open_to_users(struct flow *flow, struct frame_state *state)
{
    struct node *function = state->frame.function;
    const struct type *type = function->symbol->type;
    struct escape exit = {ESCAPE_OPAQUE, {function, &state->frame}, NULL};
    if (is_published(flow, function))
        add_exit(flow, (struct escape){unit_is_in_library(function->unit) ? ESCAPE_PUBLIC : exit.kind, exit.at, NULL},
                 state->result, NULL);
    else if (is_given_out(function, type->element) && function_may_have_users(flow->project, function))
        add_exit(flow, exit, state->result, NULL);
    for (unsigned i = 0; i < function_parameter_count(function); i++)
        if (function->children[i]->symbol)
            open_users_parameter(flow, exit, function->children[i]);
    if (function->symbol->is_method ||
        ((GPtrArray *)g_hash_table_lookup(flow->activations, function))->pdata[0] != state)
        return;
    open_users_record(flow, exit, type->element);
    FOR_EACH (const struct type *, parameter, type->arguments)
        open_users_record(flow, exit, parameter);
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
        if (at.node && (state->callers->len || state->is_for_users ||
                        (function_is_dead(flow, at.node) && function_is_in_shipped_header(flow->project, at.node))))
            open_to_users(flow, state);
    }
}
