/* `resolve` is the heart: one case for each way of naming something. */
#include "facts/places/location.h"

#include "facts/link/link.h"
#include "facts/values/values.h"

#include <string.h>

enum { MAX_STEPS = 40 };

struct resolver {
    struct project *project;
    unsigned steps;
};

static struct location *resolve(struct resolver *resolver, struct moment at);

static struct location *intern(struct project *project, struct location wanted)
{
    static const char questions[LOCATION_COMPUTED + 1];
    const void *within = wanted.parent ? (void *)wanted.parent : wanted.activation;
    const void *which = wanted.symbol ? (void *)wanted.symbol : wanted.index ? (void *)wanted.index : wanted.node;
    void **slot = project_memo(project, (struct memo_key){&questions[wanted.kind], within, which, wanted.number});
    if (!*slot)
        *(struct location *)(*slot = ARENA_NEW(project->arena, struct location)) = wanted;
    return *slot;
}

static bool is_named(const struct node *call, const char *const *names)
{
    return node_is(call, NODE_CALL) && call->symbol && call->symbol->is_system &&
           g_strv_contains(names, call->symbol->name);
}

struct node *call_passes_on(const struct node *call)
{
    static const char *const NAMES[] = {"operator()", "operator*", "operator->", "get", "data",
                                        "begin",      "move",      "ref",        NULL};
    struct node *operand = call_argument_at(call, 0);
    if (!operand || !call->symbol || !call->symbol->is_system)
        return NULL;
    if (call->symbol->is_constructor) {
        const struct type *type = type_referent(operand->type);
        bool wraps = call_is_binding(call) && type->kind == TYPE_POINTER && !call_known(call);
        bool takes_queue = type_is_class(call->type, "cl::EnqueueArgs") && type_is_class(type, "cl::CommandQueue");
        return wraps || takes_queue || (call->type->name == type->name && call_argument_count(call) == 1) ? operand
                                                                                                          : NULL;
    }
    return is_named(call, NAMES) && call_argument_count(call) == 1 ? operand : NULL;
}

struct node *node_target(const struct node *node)
{
    static const char *const WRITERS[] = {
        "operator=", "operator++", "operator--", "operator+=", "swap", "reset", "exchange", NULL};
    if (node->kind == NODE_VARIABLE)
        return (struct node *)node;
    if (node->kind == NODE_ASSIGN || node_is_step(node))
        return node_unparen(node->children[0]);
    if (is_named(node, WRITERS))
        return node_unparen(call_argument_at(node, 0));
    bool is_swapped =
        is_named(node->parent, WRITERS) && node_position(node) == 2 && strcmp(node->parent->symbol->name, "swap") == 0;
    return is_swapped ? node_unparen(node) : NULL;
}

static bool mentions(const struct node *expression, const struct symbol *symbol)
{
    FOR_EACH_NODE (node, expression)
        if (symbol && node->symbol == symbol)
            return true;
    return false;
}

/* What the nodes of a function give a new value, by the variable or field that each target names. */
static GHashTable *targets_in(struct project *project, const struct node *function)
{
    static const char question;
    void **slot = project_memo(project, (struct memo_key){&question, function, NULL, 0});
    if (*slot)
        return *slot;
    GHashTable *targets = *slot = arena_table(project->arena);
    FOR_EACH_NODE (node, function) {
        struct node *target = node_target(node);
        if (node_is(target, NODE_INDEX) && target->type->kind == TYPE_POINTER)
            target = target->children[0];
        if (target && target->symbol)
            g_ptr_array_add(table_list(project->arena, targets, target->symbol), node);
    }
    return targets;
}

/* Whether what a local was copied from is assigned while the local is in scope, so that the two may part. */
static bool outlives_its_source(struct project *project, const struct node *declarator)
{
    static const char question;
    void **slot = project_memo(project, (struct memo_key){&question, declarator, NULL, 0});
    if (!*slot) {
        const struct node *scope =
            declarator->parent->kind == NODE_DECLARATION ? declarator->parent->parent : declarator;
        bool parts = false;
        GHashTable *targets = targets_in(project, node_function(declarator));
        FOR_EACH_NODE (part, declarator->children[0]) {
            const GPtrArray *writers = g_hash_table_lookup(targets, part->symbol);
            for (unsigned index = writers ? writers->len : 0; index-- > 0 && !parts;) {
                const struct node *writer = writers->pdata[index];
                if (writer->expansion.begin < declarator->expansion.begin)
                    break;
                parts = node_within(writer, scope) && !node_within(writer, declarator);
            }
        }
        *slot = GINT_TO_POINTER(1 + parts);
    }
    return *slot == GINT_TO_POINTER(2);
}

/* What a variable stands for as long as it lives; no node if it changes. */
static struct moment binding_of(struct project *project, struct activation *activation, const struct symbol *variable)
{
    const struct node *declarator = variable->definition;
    if (variable->kind == SYMBOL_GLOBAL || !declarator || node_function(declarator) != activation->frame->function)
        return (struct moment){0};
    if (variable->type->kind != TYPE_REFERENCE && !variable_is_fixed(project, declarator->unit, variable))
        return (struct moment){0};
    if (variable->kind == SYMBOL_PARAMETER)
        return moment_argument(activation, variable);
    struct node *value = node_child(declarator, 0);
    bool is_stable = value && value->kind != NODE_EMPTY && !outlives_its_source(project, declarator);
    return (struct moment){activation, is_stable ? value : NULL};
}

struct moment moment_origin(struct project *project, struct moment at)
{
    for (unsigned step = 0; step < settings_budget(project->settings, MAX_STEPS); step++) {
        at.node = node_bare(at.node);
        const struct symbol *variable = node_variable(at.node);
        struct moment given = variable ? binding_of(project, at.activation, variable) : (struct moment){0};
        if (!given.node || node_is(given.node, NODE_LIST))
            break;
        at = given;
    }
    return at;
}

bool moment_constant(struct project *project, struct moment at, int64_t *value)
{
    if (at.node && !at.node->has_value)
        at = moment_origin(project, at);
    if (!at.node)
        return false;
    *value = at.node->value;
    return at.node->has_value;
}

static struct location *variable_itself(struct project *project, struct moment at, struct symbol *variable)
{
    if (variable->kind == SYMBOL_GLOBAL)
        return intern(project,
                      (struct location){LOCATION_VARIABLE, .symbol = link_identity(project, at.node->unit, variable)});
    /* A lambda names the variables of the function that it is written in. */
    struct activation *owner = at.activation;
    while (owner->caller && owner->frame->function != node_function(variable->definition))
        owner = owner->caller;
    return intern(project, (struct location){LOCATION_VARIABLE, .symbol = variable, .activation = owner});
}

/* A value that has no name of its own is known by the variable that it was put in. */
static struct location *resolve_variable(struct resolver *resolver, struct moment at, struct symbol *variable)
{
    struct location *itself = variable_itself(resolver->project, at, variable);
    struct moment given = binding_of(resolver->project, itself->activation, variable);
    struct location *source = given.node ? resolve(resolver, given) : NULL;
    return source && source->kind != LOCATION_COMPUTED ? source : itself;
}

static struct location *resolve_field(struct resolver *resolver, struct moment object, struct symbol *field)
{
    struct location location = {LOCATION_FIELD, .parent = resolve(resolver, object)};
    location.symbol = link_identity(resolver->project, object.node->unit, field);
    return intern(resolver->project, location);
}

static struct location *resolve_element(struct resolver *resolver, struct moment array, struct node *index)
{
    struct location location = {LOCATION_ELEMENT, .parent = resolve(resolver, array)};
    if (!moment_constant(resolver->project, moment_beside(array, index), &location.number)) {
        location.number = 0;
        location.index = resolve(resolver, moment_beside(array, index));
    }
    return intern(resolver->project, location);
}

/* The value of a function that is nothing but `return value;`. */
static struct moment getter_result(struct project *project, struct moment call)
{
    const GPtrArray *frames = flow_callees(project, call.activation->frame, call.node);
    struct frame *frame = frames && frames->len == 1 ? frames->pdata[0] : NULL;
    const struct node *body = frame ? function_body(frame->function) : NULL;
    if (!body || body->count != 1 || body->children[0]->kind != NODE_RETURN)
        return (struct moment){0};
    struct activation *callee = activation_enter(project, call, frame);
    return (struct moment){callee, callee ? node_child(body->children[0], 0) : NULL};
}

static struct location *resolve_call(struct resolver *resolver, struct moment at)
{
    static const char *const SUBSCRIPTS[] = {"operator[]", "at", NULL};
    struct node *call = at.node, *first = call_argument_at(call, 0);
    if (call_passes_on(call))
        return resolve(resolver, moment_beside(at, first));
    if (is_named(call, SUBSCRIPTS) && call_argument_count(call) == 2)
        return resolve_element(resolver, moment_beside(at, first), call_argument_at(call, 1));
    if (!call->symbol || call->symbol->is_constructor || call_known(call))
        return NULL;
    struct moment result = getter_result(resolver->project, at);
    return result.node ? resolve(resolver, result) : NULL;
}

static struct location *resolve_this(struct resolver *resolver, struct moment at)
{
    struct moment receiver = moment_argument(at.activation, NULL);
    if (receiver.node)
        return resolve(resolver, receiver);
    return intern(resolver->project, (struct location){LOCATION_VARIABLE, .activation = at.activation});
}

static bool is_address(const struct node *node)
{
    enum type_kind kind = type_referent(node->type)->kind;
    return kind == TYPE_POINTER || kind == TYPE_ARRAY;
}

static struct location *resolve_named(struct resolver *resolver, struct moment at)
{
    struct node *node = at.node;
    struct moment operand = moment_beside(at, node_child(node, 0));
    switch (node->kind) {
    case NODE_VARIABLE:
        return node->symbol ? resolve_variable(resolver, at, node->symbol) : NULL;
    case NODE_NAME:
        return node_variable(node) ? resolve_variable(resolver, at, node->symbol) : NULL;
    case NODE_THIS:
        return resolve_this(resolver, at);
    case NODE_MEMBER:
        return node->symbol && operand.node ? resolve_field(resolver, operand, node->symbol) : NULL;
    case NODE_INDEX:
        return resolve_element(resolver, operand, node->children[1]);
    case NODE_BINARY:
        return node->op == OP_ADD && is_address(operand.node) ? resolve_element(resolver, operand, node->children[1])
                                                              : NULL;
    case NODE_UNARY:
        return node->op == OP_ADDRESS || node->op == OP_DEREFERENCE ? resolve(resolver, operand) : NULL;
    case NODE_CALL:
        return resolve_call(resolver, at);
    default:
        return NULL;
    }
}

static struct location *resolve(struct resolver *resolver, struct moment at)
{
    at.node = node_bare(at.node);
    struct location *location = resolver->steps++ < settings_budget(resolver->project->settings, MAX_STEPS)
                                    ? resolve_named(resolver, at)
                                    : NULL;
    if (location)
        return location;
    return intern(resolver->project,
                  (struct location){LOCATION_COMPUTED, .activation = at.activation, .node = at.node});
}

struct location *location_of(struct project *project, struct moment at)
{
    static const char question;
    if (!at.node)
        return NULL;
    void **slot = project_memo(project, (struct memo_key){&question, at.activation, at.node, 0});
    if (!*slot)
        *slot = resolve(&(struct resolver){project, 0}, at);
    return *slot;
}

/* The pointer that an address is one step of arithmetic from, or NULL. */
static struct node *derived_from(const struct node *address)
{
    const struct node *part = address->type->kind == TYPE_ARRAY ? address : node_address_of(address);
    if (node_is(part, NODE_INDEX) || node_is(part, NODE_MEMBER) ||
        (node_is(part, NODE_UNARY) && part->op == OP_DEREFERENCE)) {
        struct node *whole = node_child(part, 0);
        return whole && is_address(whole) ? whole : NULL;
    }
    if (address->kind == NODE_BINARY && (address->op == OP_ADD || address->op == OP_SUBTRACT) && is_address(address))
        return address->children[!is_address(address->children[0])];
    return node_is_step(address) ? address->children[0] : NULL;
}

struct location *location_of_base(struct project *project, struct moment at)
{
    for (unsigned step = 0; at.node && step < settings_budget(project->settings, MAX_STEPS); step++) {
        struct moment origin = moment_origin(project, at);
        struct node *base = derived_from(origin.node);
        if (!base)
            break;
        at = moment_beside(origin, base);
    }
    return location_of(project, at);
}

struct location *location_written(struct project *project, struct moment at)
{
    struct symbol *variable = at.node->kind == NODE_VARIABLE ? at.node->symbol : node_variable(at.node);
    bool is_alias = variable && variable->type->kind == TYPE_REFERENCE && at.node->kind != NODE_VARIABLE;
    return variable && !is_alias ? variable_itself(project, at, variable) : location_of(project, at);
}

static bool computed_from(const struct location *computed, const struct location *part)
{
    return computed->kind == LOCATION_COMPUTED && mentions(computed->node, part->symbol);
}

bool location_depends_on(const struct location *location, const struct location *part)
{
    for (; location; location = location->parent)
        if (location == part || computed_from(location, part) || location_depends_on(location->index, part))
            return true;
    return false;
}

bool location_is_indexed(const struct location *location)
{
    while (location && !location->index)
        location = location->parent;
    return location != NULL;
}

bool location_has_outside_index(const struct location *location)
{
    for (; location; location = location->parent)
        if (location->index && !(location->index->kind == LOCATION_VARIABLE && location->index->activation))
            return true;
    return false;
}

/* The one value that a call of the project's own returns; or no node. */
static struct moment sole_result(struct project *project, struct moment call)
{
    const GPtrArray *frames = call_known(call.node) ? NULL : flow_callees(project, call.activation->frame, call.node);
    struct activation *callee = frames && frames->len == 1 ? activation_enter(project, call, frames->pdata[0]) : NULL;
    struct node *result = NULL;
    FOR_EACH_NODE (node, callee ? callee->frame->function : NULL) {
        if (node->kind == NODE_RETURN && result)
            return (struct moment){0};
        result = node->kind == NODE_RETURN ? node_child(node, 0) : result;
    }
    return (struct moment){callee, result};
}

static bool is_ever_assigned(struct project *project, const struct node *member)
{
    FOR_EACH (struct write *, write, writes_of(project, member->unit, member->symbol)->all)
        if (write->mention->kind != NODE_ENTRY && write->kind != WRITE_LENT)
            return true;
    return false;
}

static struct moment source_of(struct project *project, struct moment at, unsigned *steps_left)
{
    while (at.node && *steps_left > 0) {
        --*steps_left;
        at = moment_origin(project, at);
        const struct symbol *variable = node_variable(at.node);
        struct moment next = variable ? binding_of(project, at.activation, variable) : (struct moment){0};
        if (variable && !next.node && node_function(at.node) && at.node->spelling.source)
            next = moment_beside(at, value_given(project, at.node));
        if (call_passes_on(at.node))
            next = moment_beside(at, call_passes_on(at.node));
        else if (at.node->kind == NODE_CALL)
            next = sole_result(project, at);
        if (at.node->kind == NODE_MEMBER && at.node->symbol && at.node->count && !is_ever_assigned(project, at.node)) {
            struct moment whole = source_of(project, moment_beside(at, at.node->children[0]), steps_left);
            for (unsigned i = 0; whole.node->kind == NODE_LIST && i < whole.node->count; i++)
                if (whole.node->children[i]->symbol && whole.node->children[i]->symbol->name == at.node->symbol->name)
                    next = moment_beside(whole, node_child(whole.node->children[i], 0));
        }
        if (!next.node)
            break;
        at = next;
    }
    return at;
}

struct moment moment_source(struct project *project, struct moment at)
{
    return source_of(project, at, &(unsigned){settings_budget(project->settings, MAX_STEPS)});
}
