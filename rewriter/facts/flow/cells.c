#include "facts/flow/builder.h"

#include <string.h>

/* A cell with more addresses or strings than it has room for takes the rest as one, so large programs stay fast. */
enum { SHORT_LIST = 48, ADDRESS_ROOM = 32, STRING_ROOM = 400, IDLE_NAME_ROOM = 8 };

#define MEMORY_BITS (KIND_BIT(VALUE_BUFFER) | KIND_BIT(VALUE_SLICE) | KIND_BIT(VALUE_SVM))

static const struct {
    const char *handle, *binding;
    unsigned accepts;
} HANDLES[] = {
    {"_cl_context", "cl::Context", KIND_BIT(VALUE_CONTEXT)},
    {"_cl_command_queue", "cl::CommandQueue", KIND_BIT(VALUE_QUEUE)},
    {"_cl_program", "cl::Program", KIND_BIT(VALUE_PROGRAM)},
    {"_cl_kernel", "cl::Kernel", KIND_BIT(VALUE_KERNEL)},
    {"_cl_event", "cl::Event", KIND_BIT(VALUE_EVENT)},
    {"_cl_mem", "cl::Buffer", MEMORY_BITS},
    {"_cl_kernel", "cl::KernelFunctor", KIND_BIT(VALUE_KERNEL)},
    {"_cl_mem", "clm::View", MEMORY_BITS},
    {"_cl_device_id", "cl::Device", 0},
    {"_cl_platform_id", "cl::Platform", 0},
};

static const struct type *stored_type(const struct type *type)
{
    while (type && type->kind == TYPE_ARRAY)
        type = type->element;
    return type;
}

static bool is_number(const struct type *type)
{
    return type && (type->kind == TYPE_FLOAT || type->kind == TYPE_VECTOR ||
                    (type->kind == TYPE_INTEGER && type->size > 1 && type->size < (int64_t)sizeof(void *)));
}

bool type_carries(const struct type *type)
{
    if (type && type->kind == TYPE_INTEGER)
        return type->size >= (int64_t)sizeof(void *);
    return !(type && type->kind == TYPE_VOID) && !is_number(stored_type(type));
}

unsigned handle_kinds(const struct type *type)
{
    for (size_t i = 0; type && type->kind != TYPE_REFERENCE && i < G_N_ELEMENTS(HANDLES); i++)
        if (type_is_handle(type, HANDLES[i].handle) ||
            (type->kind == TYPE_RECORD && strcmp(type->name, HANDLES[i].binding) == 0))
            return HANDLES[i].accepts | KIND_BIT(VALUE_UNKNOWN);
    return 0;
}

/* Fields are shared by all records of a type, so which record a pointer means tells nothing. */
static struct referent *any_record(struct flow *flow, const struct type *record)
{
    struct referent *address = g_hash_table_lookup(flow->records, record->name);
    if (!address) {
        address = cell_object(cell_address(flow, cell_new(flow, NULL)));
        g_hash_table_insert(flow->records, (void *)record->name, address);
    }
    if (!address->contents->type || !address->contents->type->fields)
        address->contents->type = record;
    return address;
}

static bool is_own_record(const struct type *type)
{
    FOR_EACH (const struct type *, base, type->bases)
        if (!is_own_record(base))
            return false;
    return type->kind == TYPE_RECORD && !type->is_system;
}

struct cell *cell_new(struct flow *flow, const struct type *type)
{
    struct cell *cell = ARENA_NEW(flow->arena, struct cell);
    cell->type = type = stored_type(type);
    unsigned kinds = handle_kinds(type);
    const struct type *target =
        type && !kinds && (type->kind == TYPE_POINTER || type->kind == TYPE_REFERENCE) ? type->element : NULL;
    cell->accepts = kinds ? kinds : ~0u;
    if (type && type->kind == TYPE_INTEGER && type->size > 1 && !(type->alias && strstr(type->alias, "ptr")))
        cell->accepts = KIND_BIT(VALUE_STRING) - 1;
    if (is_number(target))
        cell->sole_address = flow->numbers;
    else if (target && is_own_record(target) && !type_is_holder(flow, target))
        cell->sole_address = any_record(flow, target);
    return cell;
}

bool cell_holds(const struct cell *cell, const struct value *value)
{
    unsigned number = ((const struct referent *)value)->number;
    if (cell && cell->members)
        return number / 8 < cell->members->len && g_array_index(cell->members, uint8_t, number / 8) >> number % 8 & 1;
    FOR_EACH (const struct value *, held, cell ? cell->values : NULL)
        if (held == value)
            return true;
    return false;
}

static void add_member(struct flow *flow, struct cell *cell, struct referent *object)
{
    object->number = object->number ? object->number : ++flow->values_numbered;
    if (object->number / 8 >= cell->members->len)
        g_array_set_size(cell->members, object->number / 8 + 1);
    g_array_index(cell->members, uint8_t, object->number / 8) |= 1 << object->number % 8;
}

static struct referent *stand_in(struct flow *flow, struct referent *object, struct referent *substitute)
{
    if (object == substitute || !object->contents || !substitute->contents)
        return substitute;
    object->stand_ins = object->stand_ins ? object->stand_ins : arena_list(flow->arena);
    if (list_add_once(object->stand_ins, substitute)) {
        add_copy(flow, object->contents, substitute->contents, (struct occurrence){0});
        add_copy(flow, substitute->contents, object->contents, (struct occurrence){0});
    }
    return substitute;
}

static struct referent *spare_address(struct flow *flow, const struct cell *cell)
{
    const struct type *target = cell->type ? cell->type->element : NULL;
    return cell->sole_address             ? cell->sole_address
           : type_is_holder(flow, target) ? any_record(flow, target)
                                          : flow->crowd;
}

static void add_value(struct flow *flow, struct cell *cell, struct referent *object)
{
    enum value_kind kind = object->value.kind;
    if (!(cell->accepts & KIND_BIT(kind)) || (object->is_idle_name && cell->idle_names == IDLE_NAME_ROOM) ||
        cell_holds(cell, &object->value) || (object == flow->data && handle_kinds(cell->type)))
        return;
    if (object->field && !cell_takes_token(flow, cell, object))
        return;
    const struct settings *settings = flow->project->settings;
    bool is_address = (kind == VALUE_ADDRESS && !object->field) || (kind == VALUE_UNKNOWN && object->contents);
    if (is_address && (cell->sole_address || cell->addresses >= settings_budget(settings, ADDRESS_ROOM)))
        object = stand_in(flow, object, spare_address(flow, cell));
    else if (kind == VALUE_STRING && cell->strings >= settings_budget(settings, STRING_ROOM))
        object = cell_object(flow->unknown);
    if (is_address && kind == VALUE_UNKNOWN && object->value.kind != kind)
        add_value(flow, cell, cell_object(flow->unknown));
    if (cell_holds(cell, &object->value))
        return;
    cell->addresses += is_address;
    cell->strings += kind == VALUE_STRING;
    cell->idle_names += object->is_idle_name;
    if (!cell->values)
        cell->values = arena_list(flow->arena);
    if (cell->passed_on == cell->values->len)
        g_ptr_array_add(flow->queue, cell);
    g_ptr_array_add(cell->values, object);
    if (cell->members) {
        add_member(flow, cell, object);
    } else if (cell->values->len > SHORT_LIST) {
        cell->members = arena_adopt(flow->arena, g_array_new(FALSE, TRUE, 1), (GDestroyNotify)g_array_unref);
        FOR_EACH (struct referent *, member, cell->values)
            add_member(flow, cell, member);
    }
}

struct cell *cell_holding(struct flow *flow, enum value_kind kind, struct occurrence origin, struct cell *contents)
{
    struct referent *object = ARENA_NEW(flow->arena, struct referent);
    *object = (struct referent){
        .value = {kind, origin.node, origin.frame}, .contents = contents, .birth = cell_new(flow, NULL)};
    add_value(flow, object->birth, object);
    return object->birth;
}

struct referent *cell_object(const struct cell *cell)
{
    return cell->values->pdata[0];
}

struct cell *cell_address(struct flow *flow, struct cell *cell)
{
    if (!cell)
        return flow->numbers->birth;
    if (!cell->address)
        cell->address = cell_holding(flow, VALUE_ADDRESS, (struct occurrence){0}, cell);
    return cell->address;
}

/* The cell that a pointer names, if it can never name another. */
static struct cell *sole_target(const struct cell *pointer)
{
    const struct referent *first = pointer->values ? pointer->values->pdata[0] : NULL;
    return first && first->birth == pointer && first->value.kind == VALUE_ADDRESS ? first->contents : NULL;
}

struct cell *cell_load(struct flow *flow, struct cell *pointer, struct occurrence at, const struct type *type)
{
    if (!pointer || !type_carries(type))
        return NULL;
    struct cell *result = sole_target(pointer);
    if (!result || (result->accepts == ~0u && handle_kinds(type)))
        add_channel(flow, pointer, (struct channel){CHANNEL_LOAD, 0, result = cell_new(flow, type), at});
    return result;
}

struct cell *cell_join(struct flow *flow, struct cell *a, struct cell *b, struct occurrence at)
{
    if (!a || !b || a == b)
        return a ? a : b;
    struct cell *both = cell_new(flow, NULL);
    add_copy(flow, a, both, at);
    add_copy(flow, b, both, at);
    return both;
}

struct cell *cell_filter(struct flow *flow, struct cell *from, unsigned kinds, struct occurrence at)
{
    struct cell *chosen = cell_new(flow, NULL);
    chosen->accepts = kinds;
    add_copy(flow, from, chosen, at);
    return chosen;
}

static void follow(struct flow *flow, struct channel channel, struct referent *object)
{
    enum value_kind kind = object->value.kind;
    switch (channel.kind) {
    case CHANNEL_ALTER:
        if (kind == VALUE_STRING)
            add_value(flow, channel.other, cell_object(flow->unknown));
        add_value(flow, channel.other, object);
        break;
    case CHANNEL_DATA:
        add_value(flow, channel.other, kind == VALUE_UNKNOWN ? flow->data : object);
        break;
    case CHANNEL_COPY:
        add_value(flow, channel.other, object);
        break;
    case CHANNEL_LOOK_UP:
        add_copy(flow, function_looked_up(flow, &object->value), channel.other, channel.at);
        break;
    case CHANNEL_LOAD:
        add_copy(flow, object->contents, channel.other, channel.at);
        if (kind == VALUE_UNKNOWN)
            add_value(flow, channel.other, cell_object(flow->unknown));
        break;
    case CHANNEL_STORE:
        add_copy(flow, channel.other, object->contents, channel.at);
        if (object->exit)
            add_exit(flow, *object->exit, channel.other, NULL);
        else if (!object->contents && !object->field && kind != VALUE_STRING && channel.other &&
                 type_is_memory(channel.other->type))
            add_exit(flow, (struct escape){ESCAPE_SYNTAX, channel.at, NULL}, channel.other, NULL);
        break;
    case CHANNEL_OBJECT:
    case CHANNEL_FIELD:
        follow_selection(flow, channel, object);
        break;
    case CHANNEL_CALL:
    case CHANNEL_CALLBACK:
        call_value(flow, &object->value, channel);
        break;
    }
}

void add_channel(struct flow *flow, struct cell *from, struct channel channel)
{
    if (!from || (!channel.other && channel.kind != CHANNEL_CALL && channel.kind != CHANNEL_CALLBACK))
        return;
    struct outlet *outlet = ARENA_NEW(flow->arena, struct outlet);
    outlet->channel = channel;
    *(from->outlets ? &from->last_outlet->next : &from->outlets) = outlet;
    from->last_outlet = outlet;
    for (unsigned i = 0; i < from->passed_on; i++)
        follow(flow, channel, from->values->pdata[i]);
}

void add_copy(struct flow *flow, struct cell *from, struct cell *to, struct occurrence at)
{
    if (from != to)
        add_channel(flow, from, (struct channel){CHANNEL_COPY, 0, to, at});
}

void add_store(struct flow *flow, struct cell *from, struct cell *pointer, struct occurrence at)
{
    add_channel(flow, pointer, (struct channel){CHANNEL_STORE, 0, from, at});
}

static void pass_on(struct flow *flow, struct cell *cell)
{
    while (cell->passed_on < cell->values->len) {
        struct referent *object = cell->values->pdata[cell->passed_on++];
        /* A channel that is added meanwhile has been given this value already. */
        for (const struct outlet *outlet = cell->outlets, *last = cell->last_outlet; outlet;
             outlet = outlet == last ? NULL : outlet->next)
            follow(flow, outlet->channel, object);
    }
}

void solve(struct flow *flow)
{
    do {
        while (flow->frames_walked < flow->frames->len)
            walk_frame(flow, flow->frames->pdata[flow->frames_walked++]);
        FOR_EACH (struct cell *, cell, flow->queue)
            pass_on(flow, cell);
        g_ptr_array_set_size(flow->queue, 0);
    } while (flow->frames_walked < flow->frames->len || (flow->is_started && settle_lost_accesses(flow)));
}
