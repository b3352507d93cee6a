#include "facts/places/object.h"

#include "facts/control/destructors.h"
#include "facts/link/link.h"
#include "facts/values/flags.h"

#include <string.h>

bool type_is_queue(const struct type *type)
{
    return type_is_handle(type, "_cl_command_queue") || type_is_class(type, "cl::CommandQueue");
}

bool type_is_event(const struct type *type)
{
    return type_is_handle(type, "_cl_event") || type_is_class(type, "cl::Event") ||
           type_is_class(type, "cl::UserEvent");
}

bool type_is_pointer_like(const struct type *type)
{
    type = type_referent(type);
    return type && (type->kind == TYPE_POINTER || type->kind == TYPE_ARRAY || type_is_class(type, "std::unique_ptr") ||
                    type_is_class(type, "std::shared_ptr"));
}

bool type_mentions(const struct type *type, const char *name)
{
    type = type_referent(type);
    FOR_EACH (struct type *, argument, type && type->kind == TYPE_RECORD ? type->arguments : NULL)
        if (type_is_class(argument, name) || type_mentions(argument, name))
            return true;
    return false;
}

bool type_holds_svm(const struct type *type)
{
    return type_mentions(type, "cl::SVMAllocator") && g_str_has_prefix(type_referent(type)->name, "std::");
}

/* Objects share their lists, so that what is known of a list is found once. */
static const GPtrArray *known_values(struct project *project, const GPtrArray *values)
{
    static const char question;
    static const GPtrArray none;
    if (!values || !values_have(values, VALUE_UNKNOWN))
        return values ? values : &none;
    void **slot = project_memo(project, (struct memo_key){&question, values, NULL, values->len});
    if (!*slot) {
        *slot = arena_list(project->arena);
        FOR_EACH (struct value *, value, values)
            if (value->kind != VALUE_UNKNOWN)
                g_ptr_array_add(*slot, value);
    }
    return *slot;
}

struct object *object_of_values(struct project *project, const GPtrArray *values)
{
    struct object *object = ARENA_NEW(project->arena, struct object);
    object->values = known_values(project, values);
    object->may_be_unknown = !object->values->len || object->values->len < values->len;
    return object;
}

struct object *object_of_any(struct project *project, const GPtrArray *objects)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    GPtrArray *values = arena_list(project->arena);
    bool may_be_unknown = false;
    FOR_EACH (struct object *, object, objects) {
        may_be_unknown |= object->may_be_unknown;
        FOR_EACH (struct value *, value, g_hash_table_add(seen, (void *)object->values) ? object->values : NULL)
            if (g_hash_table_add(seen, value))
                g_ptr_array_add(values, value);
    }
    struct object *any = object_of_values(project, values);
    any->may_be_unknown |= may_be_unknown;
    return any;
}

/* Many long lists hold the same values, and then share one set. */
static GHashTable *set_of(struct project *project, const GPtrArray *values)
{
    static const char question;
    void **own = project_memo(project, (struct memo_key){&question, values, NULL, values->len});
    void **shared = *own ? own : project_memo(project, (struct memo_key){&question, NULL, NULL, list_stamp(values)});
    if (!*shared) {
        *shared = arena_table(project->arena);
        FOR_EACH (struct value *, value, values)
            g_hash_table_add(*shared, value);
    }
    return *own = *shared;
}

static bool values_meet(struct project *project, const GPtrArray *a, const GPtrArray *b)
{
    enum { FEW = 8 };
    if (a->len > b->len)
        return values_meet(project, b, a);
    if (!a->len || b->len <= FEW)
        return lists_meet(a, b);
    GHashTable *set = set_of(project, b);
    FOR_EACH (struct value *, value, a)
        if (g_hash_table_contains(set, value))
            return true;
    return false;
}

enum view { VIEW_HANDLE, VIEW_POINTEE, VIEW_MEMORY };

static struct object *object_seen(struct project *project, struct moment at, enum view view)
{
    static const char question;
    if (!at.node)
        return NULL;
    void **slot = project_memo(project, (struct memo_key){&question, at.activation, at.node, view});
    if (*slot)
        return *slot;
    /* What a helper's parameter holds is known better where the argument is written. */
    struct moment origin = moment_origin(project, at);
    struct node *operand = call_passes_on(origin.node);
    if (operand && type_is_class(origin.node->type, "cl::EnqueueArgs"))
        origin.node = operand;
    struct frame *frame = origin.activation->frame;
    const GPtrArray *values = (view == VIEW_POINTEE ? flow_pointees : flow_values)(project, frame, origin.node);
    struct object *object = *slot = object_of_values(project, values);
    object->location = (view == VIEW_MEMORY ? location_of_base : location_of)(project, at);
    return object;
}

struct object *object_at(struct project *project, struct moment handle)
{
    return object_seen(project, handle, VIEW_HANDLE);
}

struct object *object_behind(struct project *project, struct moment address)
{
    return object_seen(project, address, VIEW_POINTEE);
}

struct object *object_pointed_into(struct project *project, struct moment pointer)
{
    return object_seen(project, pointer, VIEW_MEMORY);
}

bool value_is_stored(struct project *project, const struct value *value)
{
    static const char question;
    void **slot = project_memo(project, (struct memo_key){&question, value, NULL, 0});
    if (!*slot) {
        bool is_stored = false;
        FOR_EACH (struct symbol *, holder, flow_holders(project, value))
            is_stored |= holder->kind == SYMBOL_FIELD || holder->kind == SYMBOL_GLOBAL ||
                         (holder->kind == SYMBOL_LOCAL && holder->type->kind == TYPE_ARRAY) ||
                         (holder->kind == SYMBOL_LOCAL && holder->type->kind == TYPE_RECORD &&
                          !g_str_has_prefix(holder->type->name, "cl::"));
        *slot = GINT_TO_POINTER(1 + is_stored);
    }
    return *slot == GINT_TO_POINTER(2);
}

struct value *object_only_value(struct project *project, const struct object *object)
{
    struct value *value = object->values->len == 1 && !object->may_be_unknown ? object->values->pdata[0] : NULL;
    return value && value->origin && runs_once(project, value->frame, value->origin) ? value : NULL;
}

static const GPtrArray *parents_of(struct project *project, const struct object *object)
{
    static const char question;
    void **slot = project_memo(project, (struct memo_key){&question, object->values, NULL, object->values->len});
    if (!*slot) {
        *slot = arena_list(project->arena);
        g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
        FOR_EACH (struct value *, value, object->values)
            FOR_EACH (struct value *, parent,
                      value->kind == VALUE_SLICE ? flow_made_from(project, value, ROLE_MEMORY) : NULL)
                if (g_hash_table_add(seen, parent))
                    g_ptr_array_add(*slot, parent);
    }
    return *slot;
}

static enum relation kinship(struct project *project, const struct object *a, const struct object *b)
{
    const GPtrArray *of_a = parents_of(project, a), *of_b = parents_of(project, b);
    if (values_meet(project, of_a, b->values) || values_meet(project, a->values, of_b))
        return RELATION_MAYBE;
    return values_meet(project, of_a, of_b) ? RELATION_SIBLING : RELATION_DISTINCT;
}

/* Whether two paths differ in a constant index, and in nothing else. */
static bool are_other_elements(const struct location *a, const struct location *b)
{
    for (; a && b && a != b && a->kind == b->kind && a->symbol == b->symbol; a = a->parent, b = b->parent)
        if (a->kind == LOCATION_ELEMENT && !a->index && !b->index && a->number != b->number)
            return a->parent == b->parent;
    return false;
}

/* Two fields of one object, or two parameters of one function, are there to hold different things. */
static bool are_named_apart(const struct location *a, const struct location *b)
{
    if (!a || !b || a->kind != b->kind || !a->symbol || !b->symbol || a->symbol == b->symbol)
        return false;
    if (a->kind == LOCATION_FIELD)
        return a->parent == b->parent;
    return a->activation == b->activation && a->symbol->kind == SYMBOL_PARAMETER && b->symbol->kind == SYMBOL_PARAMETER;
}

/* One field of records that are themselves kept in different fields. facts/flow may not tell those apart. */
static bool are_held_apart(const struct location *a, const struct location *b)
{
    if (!a || !b || a->kind != LOCATION_FIELD || b->kind != LOCATION_FIELD || a->symbol != b->symbol)
        return false;
    for (a = a->parent; a->kind == LOCATION_ELEMENT;)
        a = a->parent;
    for (b = b->parent; b->kind == LOCATION_ELEMENT;)
        b = b->parent;
    return a->kind == LOCATION_FIELD && b->kind == LOCATION_FIELD && a->symbol != b->symbol;
}

bool locations_may_meet(const struct location *a, const struct location *b)
{
    while (a && b && a->kind == LOCATION_ELEMENT && b->kind == LOCATION_ELEMENT)
        a = a->parent, b = b->parent;
    return a && b && (a == b || (a->symbol && a->symbol == b->symbol));
}

enum relation relate(struct project *project, const struct object *a, const struct object *b, bool has_moved)
{
    if (!a || !b)
        return RELATION_DISTINCT;
    if (!has_moved && a->location && a->location == b->location)
        return RELATION_SAME;
    bool meet = values_meet(project, a->values, b->values);
    if (meet && object_only_value(project, a) && b->values->len == 1 && !b->may_be_unknown)
        return RELATION_SAME;
    if (a->goes_by_name && are_held_apart(a->location, b->location))
        return RELATION_DISTINCT;
    bool are_apart = !has_moved && are_other_elements(a->location, b->location);
    if (meet && !are_apart)
        return RELATION_MAYBE;
    enum relation kin = kinship(project, a, b);
    if (kin != RELATION_DISTINCT || are_apart || (!a->may_be_unknown && !b->may_be_unknown))
        return kin;
    if (are_named_apart(a->location, b->location))
        return RELATION_DISTINCT;
    return locations_may_meet(a->location, b->location) ? RELATION_MAYBE : RELATION_UNTOLD;
}

/* Adds where a value goes from a node: into a variable or field, on from a local, and out to the caller. */
static void follow_result(struct project *project, struct moment at, GPtrArray *locations)
{
    struct node *user = node_user(at.node);
    if (node_is(user, NODE_CHOICE) && !node_within(at.node, user->children[0]))
        follow_result(project, moment_beside(at, user), locations);
    if (node_is(user, NODE_CALL) && user->symbol && user->symbol->is_constructor && call_argument_count(user) == 1)
        follow_result(project, moment_beside(at, user), locations);
    if (node_is(user, NODE_RETURN) && at.activation->caller)
        follow_result(project, moment_of_call(at), locations);
    bool is_assigned = node_is(user, NODE_ASSIGN) && user->op == OP_NONE && node_within(at.node, user->children[1]);
    if (!is_assigned && !node_is(user, NODE_VARIABLE))
        return;
    struct node *target = node_target(user);
    if (!list_add_once(locations, location_written(project, moment_beside(at, target))))
        return;
    struct symbol *local = target->symbol && target->symbol->kind == SYMBOL_LOCAL ? target->symbol : NULL;
    FOR_EACH_NODE (name, local ? node_function(target) : NULL)
        if (name->kind == NODE_NAME && name->symbol == local && node_is(node_user(name), NODE_RETURN))
            follow_result(project, moment_beside(at, name), locations);
}

GPtrArray *objects_of_result(struct project *project, struct moment call)
{
    g_autoptr(GPtrArray) locations = g_ptr_array_new();
    GPtrArray *objects = arena_list(project->arena);
    struct object *result = object_at(project, call);
    g_ptr_array_add(objects, result);
    follow_result(project, call, locations);
    FOR_EACH (struct location *, location, locations) {
        struct object *held = ARENA_NEW(project->arena, struct object);
        *held = (struct object){location, result->values, .may_be_unknown = result->may_be_unknown};
        g_ptr_array_add(objects, held);
    }
    return objects;
}

bool replaces_result(struct project *project, struct moment call, const GPtrArray *objects, struct moment assignment)
{
    const struct location *target = location_written(project, moment_beside(assignment, node_target(assignment.node)));
    bool is_own = node_within(moment_seen_from(call, assignment.activation).node, assignment.node);
    FOR_EACH (struct object *, held, is_own ? NULL : objects)
        if (held->location->kind != LOCATION_COMPUTED && location_depends_on(held->location, target))
            return true;
    return false;
}

bool is_coarse_grained(struct project *project, const struct object *memory)
{
    FOR_EACH (struct value *, value, memory->values)
        if (value->kind != VALUE_SVM || !flags_lack(flags_of_value(project, value), MEM_SVM_FINE_GRAIN_BUFFER))
            return false;
    return !memory->may_be_unknown;
}

struct value *value_made_by(struct project *project, struct moment call, enum value_kind kind)
{
    FOR_EACH (struct value *, value, flow_values(project, call.activation->frame, call.node))
        if (value->kind == kind && value->origin == call.node)
            return value;
    return NULL;
}

/* Whether a mention of a variable may pass on what it holds, to something that may outlive it. */
static bool hands_on(const struct node *name)
{
    static const char *const KEEPERS[] = {"operator=", "push_back", "emplace_back", "insert", "emplace",
                                          "move",      "swap",      "release",      "detach", NULL};
    const struct node *whole = name, *user;
    while (node_is(user = node_user(whole), NODE_INDEX) ||
           (node_is(user, NODE_CALL) && call_has_receiver(user) && call_argument_count(user) == 1 &&
            !g_strv_contains(KEEPERS, user->symbol->name)))
        whole = user;
    if (!node_is(user, NODE_CALL))
        return node_is(user, NODE_RETURN) || node_is(user, NODE_ENTRY) || node_is(user, NODE_LIST) ||
               (node_is(user, NODE_ASSIGN) && node_within(whole, user->children[1]));
    bool is_replaced = call_has_receiver(user) && node_within(whole, call_argument_at(user, 0)) &&
                       call_argument_count(user) == 2 && strcmp(user->symbol->name, "operator=") == 0;
    return call_kind(user) == CALL_CREATE_SLICE || call_kind(user) == CALL_RETAIN ||
           (user->symbol && !is_replaced &&
            (user->symbol->is_constructor || g_strv_contains(KEEPERS, user->symbol->name)));
}

const struct location *object_owner(struct project *project, const struct object *object)
{
    const struct location *root = object->location;
    while (root && root->parent)
        root = root->parent;
    const struct symbol *local = root && root->symbol && root->symbol->kind == SYMBOL_LOCAL ? root->symbol : NULL;
    const struct type *type = local && local->type->kind == TYPE_ARRAY ? local->type->element
                              : local                                  ? local->type
                                                                       : NULL;
    const struct node *declarator = local ? local->definition : NULL;
    if (!declarator || root == object->location || !type_destructor(declarator->unit, type))
        return NULL;
    /* It may share what it was given, unless that is made for it. */
    FOR_EACH_NODE (given, node_child(declarator, 0)) {
        if (call_known(given))
            break;
        if (node_variable(given) && (type_is_memory(given->type) || type_referent(given->type)->name == type->name))
            return NULL;
    }
    FOR_EACH (struct node *, name, link_references(project, declarator->unit, local))
        if (hands_on(name))
            return NULL;
    return root;
}
