/* Decides which functions get a frame for each call, and starts the analysis. */
#include "facts/flow/builder.h"
#include "facts/link/link.h"
#include "model/kernel.h"

#include <string.h>

/* Sizes in nodes. Past them a function's calls share one frame, which costs precision only. The budget is for all the
 * copies below one call in a shared frame, so what happens in one part of a project cannot spoil another. */
enum { ACCESSOR_NODES = 40, FACTORY_NODES = 150, WRAPPER_NODES = 2000, CALL_DEPTH = 16, BUDGET_NODES = 12000 };

struct traits {
    size_t size;
    bool leads_to_opencl;
    bool makes_kernels, takes_index;
    bool is_judged, deserves_copies;
    struct frame *shared;
};

static struct traits *traits_of(struct flow *flow, const struct node *function)
{
    struct traits *traits = g_hash_table_lookup(flow->traits, function);
    if (!traits) {
        g_hash_table_insert(flow->traits, (void *)function, traits = ARENA_NEW(flow->arena, struct traits));
        FOR_EACH_NODE (node, function)
            traits->size++;
    }
    return traits;
}

static void add_look_ups(const struct unit *unit, GPtrArray *calls)
{
    FOR_EACH (const struct node *, root, unit->roots)
        FOR_EACH_NODE (node, root)
            if (looks_up_function(node))
                g_ptr_array_add(calls, node);
}

static void mark_callers_of_opencl(struct flow *flow)
{
    g_autoptr(GPtrArray) calls = g_ptr_array_copy((GPtrArray *)link_known_calls(flow->project), NULL, NULL);
    FOR_EACH (const struct unit *, unit, flow->project->hosts)
        add_look_ups(unit, calls);
    FOR_EACH (const struct node *, call, calls) {
        const struct node *function = node_function(call);
        if (function && call_kind(call) == CALL_CREATE_KERNEL)
            traits_of(flow, function)->makes_kernels = true;
        if (function && !traits_of(flow, function)->leads_to_opencl) {
            traits_of(flow, function)->leads_to_opencl = true;
            g_ptr_array_extend(calls, (GPtrArray *)link_callers(flow->project, function), NULL, NULL);
        }
    }
}

/* Whether a value of the type can differ between calls. The fields of the project's own records cannot. */
static bool tells_calls_apart(const struct type *type)
{
    while (type && !handle_kinds(type) && type->element && type->kind != TYPE_FUNCTION)
        type = type->element;
    if (!type || type->kind == TYPE_RECORD)
        return type && type->is_system;
    return type->kind == TYPE_POINTER || type->kind == TYPE_VOID || type->size == 1;
}

static bool deserves_copies(struct flow *flow, const struct node *function);

/* Of the numbers that OpenCL is given, only an index, flags and whether to block matter to an analysis. */
static bool is_wrapped_call(struct flow *flow, const struct node *call, const struct node *name)
{
    if (looks_up_function(call))
        return true;
    if (call_known(call))
        return name->type->kind != TYPE_INTEGER || node_within(name, call_argument(call, ROLE_INDEX)) ||
               node_within(name, call_argument(call, ROLE_FLAGS)) ||
               node_within(name, call_argument(call, ROLE_BLOCKING));
    FOR_EACH (const struct node *, callee, link_callees(flow->project, call))
        if (traits_of(flow, callee)->leads_to_opencl && deserves_copies(flow, callee))
            return name->type->kind != TYPE_INTEGER || traits_of(flow, callee)->takes_index;
    return false;
}

/* Whether a parameter goes on, by itself or through a local, to OpenCL or to a wrapper of it. */
static bool is_passed_on(struct flow *flow, const struct node *variable, unsigned hops)
{
    FOR_EACH (const struct node *, name,
              variable->symbol ? link_references(flow->project, variable->unit, variable->symbol) : NULL) {
        for (const struct node *user = name->parent; user && user->kind != NODE_BLOCK; user = user->parent) {
            if (user->kind == NODE_CALL && is_wrapped_call(flow, user, name))
                return true;
            if (user->kind == NODE_VARIABLE && hops &&
                (name->type->kind != TYPE_INTEGER || user->type->kind == TYPE_INTEGER) &&
                is_passed_on(flow, user, hops - 1))
                return true;
        }
    }
    return false;
}

static bool is_wrapper(struct flow *flow, const struct node *function, size_t size)
{
    const struct type *result = function->symbol->type->element;
    bool gives = result && result->kind != TYPE_VOID && result->kind != TYPE_INTEGER && type_carries(result);
    bool differs = function->symbol->is_variadic || (gives && (size <= FACTORY_NODES || tells_calls_apart(result)));
    for (unsigned i = 0; i < function_parameter_count(function); i++) {
        const struct node *parameter = function->children[i];
        const struct type *type = parameter->type;
        while (type && !handle_kinds(type) && type->element && type->kind != TYPE_FUNCTION)
            type = type->element;
        if (type && type_referent(parameter->type)->kind == TYPE_INTEGER)
            traits_of(flow, function)->takes_index |= is_passed_on(flow, parameter, 2);
        else
            differs |= handle_kinds(type) || (tells_calls_apart(type) && is_passed_on(flow, parameter, 2));
    }
    return differs || traits_of(flow, function)->takes_index;
}

/* A small function that fills a holder, or gives out its handle, would mix up the objects that it is called on. */
static bool handles_holders(struct flow *flow, const struct node *function, size_t size)
{
    FOR_EACH_NODE (node, size <= settings_budget(flow->project->settings, FACTORY_NODES) ? function : NULL)
        if (node->kind != NODE_NAME && field_is_held(flow, node->symbol) &&
            (node->kind == NODE_ENTRY || size <= ACCESSOR_NODES || node_may_be_written(node)))
            return true;
    return false;
}

static bool deserves_copies(struct flow *flow, const struct node *function)
{
    struct traits *traits = traits_of(flow, function);
    const struct type *result = function->symbol->type->element;
    if (traits->is_judged)
        return traits->deserves_copies;
    traits->is_judged = true;
    if (handles_holders(flow, function, traits->size)) {
        if (traits->leads_to_opencl)
            is_wrapper(flow, function, traits->size);
        return traits->deserves_copies = true;
    }
    if (traits->leads_to_opencl)
        return traits->deserves_copies = traits->size <= settings_budget(flow->project->settings, WRAPPER_NODES) &&
                                         is_wrapper(flow, function, traits->size);
    return traits->deserves_copies = traits->size <= ACCESSOR_NODES && result && result->kind != TYPE_VOID &&
                                     result->kind != TYPE_INTEGER && tells_calls_apart(result);
}

static struct frame *new_frame(struct flow *flow, struct frame frame)
{
    struct frame_state *state = ARENA_NEW(flow->arena, struct frame_state);
    state->frame = frame;
    state->cells = arena_table(flow->arena);
    state->returns = arena_table(flow->arena);
    state->callees = arena_table(flow->arena);
    state->callers = arena_list(flow->arena);
    state->depth = frame.caller ? state_of(frame.caller)->depth + 1 : 0;
    if (frame.function) {
        const struct symbol *function = frame.function->symbol;
        state->result = cell_new(flow, function->type->element);
        state->result->symbol = frame.function->symbol;
        g_ptr_array_add(flow->cells, state->result);
        state->self = function->is_method ? cell_new(flow, NULL) : NULL;
        /* No call shows which object a destructor ends, or whose `this` a lambda has. */
        if (function->is_destructor || type_is_closure(function->owner))
            add_copy(flow, flow->unknown, state->self, (struct occurrence){0});
        state->extra_arguments = function->is_variadic ? cell_new(flow, NULL) : NULL;
    }
    g_ptr_array_add(table_list(flow->arena, flow->activations, frame.function), state);
    g_ptr_array_add(flow->frames, state);
    return &state->frame;
}

struct frame *shared_frame(struct flow *flow, struct node *function)
{
    struct traits *traits = traits_of(flow, function);
    if (!traits->shared)
        traits->shared = new_frame(flow, (struct frame){.function = function});
    return traits->shared;
}

struct frame *frame_for_call(struct flow *flow, struct node *function, struct occurrence call)
{
    /* Arguments are traced by position, which holds only for a call by name. */
    bool copies = call.node->symbol && call.node->symbol->name == function->symbol->name &&
                  deserves_copies(flow, function) &&
                  state_of(call.frame)->depth < settings_budget(flow->project->settings, CALL_DEPTH);
    struct frame_state *first_copy = NULL;
    for (const struct frame *outer = call.frame; outer; outer = outer->caller) {
        copies &= outer->function != function;
        first_copy = outer->caller ? state_of(outer) : first_copy;
    }
    const struct traits *traits = traits_of(flow, function);
    if (!copies || (first_copy && !traits->makes_kernels &&
                    (first_copy->spent += traits->size) > settings_budget(flow->project->settings, BUDGET_NODES)))
        return shared_frame(flow, function);
    return new_frame(flow, (struct frame){function, call.node, call.frame});
}

static void walk_tree(struct flow *flow, struct frame *frame, struct node *root)
{
    for (struct node *node = root; node;
         node = node->kind == NODE_SIZEOF ? node_after(node, root) : node_next(node, root)) {
        struct occurrence at = {node, frame};
        switch (node->kind) {
        case NODE_CALL:
            call_result(flow, at);
            break;
        case NODE_UNARY:
            if (node_is_step(node))
                evaluate(flow, at);
            break;
        case NODE_VARIABLE:
        case NODE_ASSIGN:
        case NODE_RETURN:
        case NODE_FOR_RANGE:
        case NODE_LIST:
        case NODE_NEW:
        case NODE_THROW:
        case NODE_UNKNOWN:
        case NODE_UNSEEN:
            evaluate(flow, at);
            break;
        default:
            break;
        }
    }
}

void walk_frame(struct flow *flow, struct frame *frame)
{
    if (frame->function) {
        walk_tree(flow, frame, frame->function);
        return;
    }
    FOR_EACH (const struct unit *, unit, flow->project->hosts) {
        FOR_EACH (struct node *, root, unit->roots)
            if (root->kind == NODE_VARIABLE)
                walk_tree(flow, frame, root);
        FOR_EACH (struct node *, unseen, unit->unseen)
            if (!unseen->parent)
                walk_tree(flow, frame, unseen);
    }
}

bool function_is_dead(struct flow *flow, const struct node *function)
{
    const struct symbol *symbol = function->symbol;
    if (link_callers(flow->project, function)->len || link_is_address_taken(flow->project, function))
        return false;
    if (symbol->is_instance || symbol->is_virtual || symbol->is_constructor || symbol->is_destructor ||
        g_str_has_prefix(symbol->name, "operator") || function_is_main(function))
        return false;
    return !(symbol->key && unit_is_in_library(function->unit)) &&
           link_unseen_callers(flow->project, function)->len == 0;
}

static void index_method(struct flow *flow, struct node *method)
{
    const struct symbol *symbol = method->symbol;
    if (symbol->is_constructor)
        g_ptr_array_add(table_list(flow->arena, flow->constructors, symbol->owner->name), method);
    else if (strcmp(symbol->name, "operator()") == 0 && type_is_closure(symbol->owner))
        g_ptr_array_add(table_list(flow->arena, flow->operators, symbol->owner), method);
    else if (strcmp(symbol->name, "operator()") == 0)
        g_ptr_array_add(table_list(flow->arena, flow->operators, symbol->owner->name), method);
}

static void index_project(struct flow *flow)
{
    FOR_EACH (struct kernel_text *, text, flow->project->kernel_texts)
        FOR_EACH (const struct node *, carrier, text->carriers)
            g_ptr_array_add(table_list(flow->arena, flow->carriers, carrier), text);
    FOR_EACH (struct kernel *, kernel, flow->project->kernels)
        g_ptr_array_add(table_list(flow->arena, flow->kernel_names, kernel->name), kernel);
    FOR_EACH (const struct unit *, unit, flow->project->hosts)
        FOR_EACH (struct node *, root, unit->roots)
            if (root->kind == NODE_FUNCTION && root->symbol->owner)
                index_method(flow, root);
    mark_callers_of_opencl(flow);
}

/* First the functions that nothing calls by name; the others get their frames as they are called. */
static void start_frames(struct flow *flow, bool only_uncalled)
{
    FOR_EACH (const struct unit *, unit, flow->project->hosts) {
        FOR_EACH (struct node *, root, unit->roots) {
            if (root->kind != NODE_FUNCTION || !function_body(root) || g_hash_table_contains(flow->activations, root))
                continue;
            if (only_uncalled ? link_callers(flow->project, root)->len == 0 && !function_is_dead(flow, root)
                              : traits_of(flow, root)->leads_to_opencl || root->symbol->key) {
                shared_frame(flow, root);
                solve(flow);
            }
        }
    }
}

/* A wrapper's frames are those of the calls that are seen, which would make their index and kernel the only ones. */
static void add_frames_for_users(struct flow *flow)
{
    for (unsigned i = 0, count = flow->frames->len; i < count; i++) {
        struct node *function = ((struct frame *)flow->frames->pdata[i])->function;
        const struct traits *traits = function ? traits_of(flow, function) : NULL;
        if (traits && !traits->shared && (traits->takes_index || function_takes_handle(function, VALUE_KERNEL)) &&
            function_may_have_users(flow->project, function))
            state_of(shared_frame(flow, function))->is_for_users = true;
    }
}

void analyse_flow(struct project *project)
{
    if (project->flow)
        arena_clear(project->flow->arena);
    struct arena *arena = arena_within(project->arena);
    struct flow *flow = project->flow = ARENA_NEW(arena, struct flow);
    *flow = (struct flow){
        .project = project,
        .arena = arena,
        .cells = arena_list(arena),
        .queue = arena_list(arena),
        .frames = arena_list(arena),
        .accesses = arena_list(arena),
        .exits = arena_list(arena),
        .shared = arena_table(arena),
        .activations = arena_table(arena),
        .traits = arena_table(arena),
        .constants = arena_table(arena),
        .records = arena_table(arena),
        .carriers = arena_table(arena),
        .kernel_names = arena_table(arena),
        .constructors = arena_table(arena),
        .operators = arena_table(arena),
        .origins = arena_table(arena),
        .identities = arena_table(arena),
        .setters = arena_table(arena),
        .slice_sites = arena_table(arena),
    };
    flow->unknown = cell_holding(flow, VALUE_UNKNOWN, (struct occurrence){0}, NULL);
    flow->data = cell_object(cell_holding(flow, VALUE_UNKNOWN, (struct occurrence){0}, NULL));
    flow->numbers = cell_object(cell_holding(flow, VALUE_ADDRESS, (struct occurrence){0}, NULL));
    flow->crowd = cell_object(cell_address(flow, cell_new(flow, NULL)));
    index_project(flow);
    flow->outside = new_frame(flow, (struct frame){0});
    start_frames(flow, true);
    start_frames(flow, false);
    add_frames_for_users(flow);
    open_entry_points(flow);
    flow->is_started = true;
    solve(flow);
}
