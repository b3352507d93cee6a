/* Tells the objects of a small record type apart, so that `pixels.memory` is not `palette.memory`.
 *
 * Each object has a cell of its own for a field that holds a handle. A token stands for that cell, and travels with the
 * record's value, so a copy shares its original's. An access whose object is not known reads every object's cell, or
 * writes them all. Past a budget the field is one cell again, like any other. */
#include "facts/flow/builder.h"
#include "facts/link/link.h"
#include "facts/writes/writes.h"
#include "model/handle.h"

enum { MOST_FIELDS = 12, MOST_TOKENS = 24 };

struct held_field {
    struct cell *any; /* the field's cell by name: what is put here is in every object */
    struct cell *all; /* what any object holds */
    bool is_collapsed;
};

static bool is_handle_field(const struct symbol *field)
{
    const struct type *type = field->type;
    while (type->kind == TYPE_ARRAY)
        type = type->element;
    return (handle_kinds(type) & (KIND_BIT(VALUE_SLICE) | KIND_BIT(VALUE_KERNEL))) != 0;
}

/* A pointer to a base, or one that is cast, may not be followed to the right object. */
static bool is_never_mistaken(struct flow *flow, const struct type *record)
{
    FOR_EACH (const struct unit *, unit, flow->project->hosts)
        FOR_EACH (const struct symbol *, symbol, unit->language == LANGUAGE_CXX ? unit->symbols : NULL)
            if (symbol->owner && symbol->owner->name != record->name && type_is_class(symbol->owner, record->name))
                return false;
    return surely(record_is_only_named(flow->project, record));
}

bool type_is_holder(struct flow *flow, const struct type *type)
{
    static const char question;
    if (!type || type->kind != TYPE_RECORD || type->is_system || type->is_union || !type->fields ||
        (type->bases && type->bases->len) || type->fields->len > settings_budget(flow->project->settings, MOST_FIELDS))
        return false;
    bool has_handle = false;
    FOR_EACH (const struct symbol *, field, type->fields)
        has_handle |= is_handle_field(field);
    void **slot = has_handle ? project_memo(flow->project, (struct memo_key){&question, type->name, NULL, 0}) : NULL;
    if (slot && !*slot)
        *slot = GINT_TO_POINTER(1 + is_never_mistaken(flow, type));
    return slot && *slot == GINT_TO_POINTER(2);
}

bool field_is_held(struct flow *flow, const struct symbol *field)
{
    return field && field->kind == SYMBOL_FIELD && is_handle_field(field) && type_is_holder(flow, field->owner);
}

static struct held_field *held_field_in(struct flow *flow, struct cell *any)
{
    if (!any->held) {
        any->held = ARENA_NEW(flow->arena, struct held_field);
        *any->held = (struct held_field){any, cell_new(flow, NULL), false};
        add_copy(flow, any, any->held->all, (struct occurrence){0});
        any->everywhere = any->held->all;
    }
    return any->held;
}

static struct held_field *held_field_of(struct flow *flow, struct occurrence at)
{
    return held_field_in(flow, symbol_cell(flow, at.frame, at.node->unit, at.node->symbol));
}

static void collapse(struct flow *flow, struct held_field *field)
{
    if (!field->is_collapsed)
        add_copy(flow, field->all, field->any, (struct occurrence){0});
    field->is_collapsed = true;
}

struct cell *field_in_any(struct flow *flow, struct occurrence at, const struct symbol *field)
{
    struct cell *any = symbol_cell(flow, at.frame, at.node->unit, field);
    if (field_is_held(flow, field))
        collapse(flow, held_field_in(flow, any));
    return any;
}

bool cell_takes_token(struct flow *flow, struct cell *cell, const struct referent *token)
{
    if (cell->tokens++ >= settings_budget(flow->project->settings, MOST_TOKENS))
        collapse(flow, token->field);
    return !token->field->is_collapsed;
}

struct cell *own_field_cell(struct flow *flow, struct cell *record, struct occurrence at)
{
    struct held_field *field = held_field_of(flow, at);
    void **slot = project_memo(flow->project, (struct memo_key){field, record, NULL, 0});
    if (field->is_collapsed || *slot)
        return field->is_collapsed ? field->any : *slot;
    struct cell *own = *slot = cell_new(flow, at.node->symbol->type);
    own->symbol = field->any->symbol;
    own->unit = field->any->unit;
    g_ptr_array_add(flow->cells, own);
    add_copy(flow, field->any, own, at);
    add_copy(flow, own, field->all, (struct occurrence){0});
    struct cell *token = cell_holding(flow, VALUE_ADDRESS, at, NULL);
    cell_object(token)->field = field;
    cell_object(token)->own = own;
    add_copy(flow, token, record, at);
    record->type = record->type ? record->type : at.node->symbol->owner;
    return own;
}

static void select_from_any(struct flow *flow, struct channel channel)
{
    struct held_field *field = held_field_of(flow, channel.at);
    const struct node *target = node_selection(channel.at.node);
    bool is_read =
        !node_may_be_written(target) ||
        (call_is_binding(target->parent) && !assignment_target(target->parent) && !node_may_be_written(target->parent));
    if (!is_read && assignment_target(target->parent) != target)
        collapse(flow, field);
    add_copy(flow, cell_address(flow, is_read ? field->all : field->any), channel.other, channel.at);
}

void follow_selection(struct flow *flow, struct channel channel, struct referent *value)
{
    if (value->value.kind == VALUE_UNKNOWN || (channel.kind == CHANNEL_OBJECT && !value->field && !value->contents)) {
        select_from_any(flow, channel);
    } else if (channel.kind == CHANNEL_FIELD && value->field == held_field_of(flow, channel.at)) {
        add_copy(flow, cell_address(flow, value->own), channel.other, channel.at);
    } else if (channel.kind == CHANNEL_OBJECT && value->contents) {
        add_copy(flow, cell_address(flow, own_field_cell(flow, value->contents, channel.at)), channel.other,
                 channel.at);
        channel.kind = CHANNEL_FIELD;
        add_channel(flow, value->contents, channel);
    }
}

struct cell *locate_held_field(struct flow *flow, struct cell *objects, struct occurrence member)
{
    struct channel *access = ARENA_NEW(flow->arena, struct channel);
    *access = (struct channel){CHANNEL_OBJECT, 0, cell_new(flow, NULL), member};
    add_channel(flow, objects, *access);
    g_ptr_array_add(flow->accesses, access);
    return access->other;
}

bool settle_lost_accesses(struct flow *flow)
{
    bool has_lost = false;
    while (flow->accesses->len) {
        const struct channel *access = g_ptr_array_steal_index_fast(flow->accesses, flow->accesses->len - 1);
        has_lost |= !access->other->values;
        if (!access->other->values)
            select_from_any(flow, *access);
    }
    return has_lost;
}
