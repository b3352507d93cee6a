#include "proofs/view/type_graph.h"

#include "facts/link/link.h"
#include "proofs/view/declarations.h"

#include <string.h>

struct type_walk {
    struct project *project;
    struct arena *arena;
    struct type_graph *graph;
    struct unit_words words;
    GHashTable *spelled;      /* the symbols whose type is spelled with cl::Buffer, and so is not deduced */
    GHashTable *declared;     /* the functions whose declarations in the current unit have been read */
    GHashTable *constructors; /* by their class's name */
};

bool becomes_view(const struct type *type)
{
    return type && type->kind == TYPE_RECORD &&
           (strcmp(type->name, "cl::Buffer") == 0 || strcmp(type->name, "cl::Memory") == 0);
}

static bool mentions_buffer(const struct type *type, int depth)
{
    if (!type || depth > 8 || g_str_has_prefix(type->name, "cl::") || g_str_has_prefix(type->name, "clm::"))
        return becomes_view(type);
    FOR_EACH (const struct type *, argument, type->arguments)
        if (mentions_buffer(argument, depth + 1))
            return true;
    return mentions_buffer(type->element, depth + 1);
}

bool is_built_on_buffer(const struct type *type)
{
    return mentions_buffer(type, 0);
}

static bool carries(const struct node *node)
{
    if (node_is(node, NODE_LAMBDA))
        return node->symbol && mentions_buffer(node->symbol->type, 0);
    return node && node->kind != NODE_FUNCTION && mentions_buffer(node->type, 0) && node->type->kind != TYPE_FUNCTION;
}

static void lead(struct type_walk *walk, const void *from, const void *to)
{
    g_ptr_array_add(table_list(walk->arena, walk->graph->edges, from), (void *)to);
}

static void join(struct type_walk *walk, const void *a, const void *b)
{
    lead(walk, a, b);
    lead(walk, b, a);
}

static void join_tokens(struct type_walk *walk, const void *vertex, const GPtrArray *tokens)
{
    FOR_EACH (struct token *, token, tokens) {
        g_hash_table_add(walk->graph->tokens, token);
        g_hash_table_add(walk->spelled, (void *)vertex);
        join(walk, vertex, token);
    }
}

/* All instances of a project's class template over cl::Buffer change together. */
static void join_template(struct type_walk *walk, const void *vertex, const struct type *type)
{
    while (type && type->kind != TYPE_RECORD)
        type = type->element;
    if (type && !type->is_system && !becomes_view(type) && mentions_buffer(type, 0))
        join(walk, vertex, type->name);
}

static const void *variable_vertex(struct type_walk *walk, const struct unit *unit, struct symbol *variable)
{
    if (!g_hash_table_add(walk->graph->symbols, variable))
        return variable;
    g_autoptr(GPtrArray) tokens = g_ptr_array_new();
    struct unit_words words = {walk->arena, unit, walk->words.by_source};
    variable_type_tokens(&words, variable, tokens);
    join_tokens(walk, variable, tokens);
    if (variable->kind == SYMBOL_GLOBAL || variable->kind == SYMBOL_FIELD)
        join(walk, variable, link_identity(walk->project, unit, variable));
    if (variable->kind == SYMBOL_FIELD && tokens->len == 0)
        join_template(walk, variable, variable->owner);
    return variable;
}

/* A function's symbol stands for its result. */
static void declare_function(struct type_walk *walk, const struct node *function)
{
    if (!mentions_buffer(function->symbol->type, 0) || !g_hash_table_add(walk->declared, (void *)function))
        return;
    for (int index = -1; index < (int)function_parameter_count(function); index++) {
        struct symbol *symbol = index < 0 ? function->symbol : function->children[index]->symbol;
        if (!mentions_buffer(index < 0 ? symbol->type->element : symbol->type, 0))
            continue;
        g_autoptr(GPtrArray) tokens = g_ptr_array_new();
        function_type_tokens(&walk->words, function, index, tokens);
        join_tokens(walk, index < 0 ? symbol : variable_vertex(walk, function->unit, symbol), tokens);
    }
}

static void copy_into(struct type_walk *walk, const struct node *value, const void *place, bool converts)
{
    if (!carries(value))
        return;
    lead(walk, value, place);
    if (!converts || !becomes_view(type_referent(value->type)))
        lead(walk, place, value);
}

static void store(struct type_walk *walk, const struct node *value, const void *place, const struct type *type)
{
    copy_into(walk, value, place, becomes_view(type) && g_hash_table_contains(walk->spelled, place));
}

/* A whole buffer reaches a `const View &` as a temporary, which must not outlive the call. */
static bool may_outlive_call(struct type_walk *walk, const struct node *parameter)
{
    const struct type *result = parameter->parent->symbol->type->element;
    if (result && (result->kind == TYPE_REFERENCE || result->kind == TYPE_POINTER) && !becomes_view(result) &&
        (mentions_buffer(result, 0) || type_is_handle(result->element, "_cl_mem")))
        return true;
    FOR_EACH (const struct node *, reference, link_references(walk->project, parameter->unit, parameter->symbol)) {
        const struct node *user = node_user(reference), *target = node_child(user, 0);
        const struct symbol *kept = node_is(user, NODE_ASSIGN)  ? target->symbol
                                    : node_is(user, NODE_ENTRY) ? user->symbol
                                                                : NULL;
        if (node_address_of(user) == reference || (kept && kept->type->kind == TYPE_REFERENCE) ||
            node_function(reference) != parameter->parent)
            return true;
    }
    return false;
}

static bool takes_a_copy(const struct type *parameter)
{
    return becomes_view(parameter) || (parameter && parameter->kind == TYPE_REFERENCE && parameter->element->is_const);
}

static void connect_callee(struct type_walk *walk, const struct node *call, const struct node *callee)
{
    declare_function(walk, callee);
    if (carries(call) && !callee->symbol->is_constructor)
        join(walk, call, callee->symbol);
    for (unsigned i = 0; i < function_parameter_count(callee); i++) {
        const struct node *parameter = callee->children[i],
                          *argument = call_argument_at(call, i + call_has_receiver(call));
        if (!carries(argument) || !carries(parameter))
            continue;
        const struct type *type = parameter->symbol->type;
        bool converts = takes_a_copy(type) && (becomes_view(type) || !may_outlive_call(walk, parameter));
        /* A deduced parameter follows its argument, unless the class that it belongs to fixes its type. */
        bool is_deduced = !g_hash_table_contains(walk->spelled, parameter->symbol);
        copy_into(walk, argument, variable_vertex(walk, callee->unit, parameter->symbol), converts || is_deduced);
    }
}

static void adopt(struct type_walk *walk, const struct node *handle, const struct node *object)
{
    struct wrapped_handle *wrapped = ARENA_NEW(walk->arena, struct wrapped_handle);
    *wrapped = (struct wrapped_handle){handle, object};
    g_ptr_array_add(walk->graph->wrapped_handles, wrapped);
}

static void connect_binding(struct type_walk *walk, const struct node *call)
{
    const struct node *first = call_argument_at(call, 0), *second = call_argument_at(call, 1);
    bool is_assignment = strcmp(call->symbol->name, "operator=") == 0;
    if (call->symbol->is_constructor && first && type_is_memory(call->type)) {
        copy_into(walk, first, call, false);
        if (type_is_handle(type_referent(first->type), "_cl_mem"))
            adopt(walk, first, call);
    } else if (is_assignment && first && second && type_is_memory(first->type)) {
        copy_into(walk, second, first, true);
        copy_into(walk, first, call, false);
        if (type_is_handle(type_referent(second->type), "_cl_mem"))
            adopt(walk, second, first);
    } else if (strcmp(call->symbol->name, "operator()") == 0 && first && type_is_memory(first->type) &&
               node_may_be_written(call)) {
        adopt(walk, call, first);
    }
}

/* emplace_back, make_shared and their kin hand their arguments to a constructor of the element. */
static void connect_emplacement(struct type_walk *walk, const struct node *call)
{
    const struct node *holder = call_has_receiver(call) ? call_argument_at(call, 0) : call;
    const struct type *type = holder->type->kind == TYPE_POINTER ? holder->type->element : holder->type;
    FOR_EACH (const struct type *, element, type->arguments)
        FOR_EACH (const struct node *, constructor, g_hash_table_lookup(walk->constructors, element->name))
            if (lists_meet(constructor->unit->programs, call->unit->programs))
                connect_callee(walk, call, constructor);
}

/* A lambda that is handed on in a variable, or in an overload set that derives from it, is known by its type. */
static void join_closures(struct type_walk *walk, const struct node *call, const struct type *type)
{
    if (type_is_closure(type))
        join(walk, call, type->name);
    FOR_EACH (const struct type *, argument, type && !type->is_system ? type->arguments : NULL)
        if (type_is_closure(argument))
            join(walk, call, argument->name);
}

/* Whatever a call to the standard library is given or returns has one element type. */
static void connect_standard(struct type_walk *walk, const struct node *call)
{
    bool has_container = call_has_receiver(call) && carries(call_argument_at(call, 0));
    for (unsigned i = 0; i < call_argument_count(call); i++) {
        const struct node *argument = call_argument_at(call, i);
        /* A function that is declared elsewhere keeps its types, and is given a real buffer. */
        bool is_fixed =
            call->symbol && !call->symbol->is_instance && becomes_view(type_referent(call_parameter_type(call, i)));
        if (!is_fixed)
            copy_into(walk, argument, call, has_container && i > 0);
        join_closures(walk, call, type_referent(argument->type));
    }
    if (call->symbol && (strstr(call->symbol->name, "emplace") || g_str_has_prefix(call->symbol->name, "make_")))
        connect_emplacement(walk, call);
}

static void connect_call(struct type_walk *walk, const struct node *call)
{
    if (call_is_binding(call)) {
        connect_binding(walk, call);
        return;
    }
    const GPtrArray *callees = call->symbol && !call->symbol->is_system ? link_callees(walk->project, call) : NULL;
    FOR_EACH (const struct node *, callee, callees)
        connect_callee(walk, call, callee);
    if (!callees || callees->len == 0)
        connect_standard(walk, call);
}

/* The type that an expression names itself: cl::Buffer(...), make_shared<cl::Buffer>(...), a cast. */
static void join_written_type(struct type_walk *walk, const struct node *node)
{
    struct span written = node->spelling;
    for (unsigned i = node->kind == NODE_CALL; i < node->count; i++)
        if (span_contains(written, node->children[i]->spelling))
            written.end = node->children[i]->spelling.begin;
    g_autoptr(GPtrArray) tokens = g_ptr_array_new();
    type_tokens_in(&walk->words, written, tokens);
    join_tokens(walk, node, tokens);
}

static void connect_lambda(struct type_walk *walk, const struct node *lambda)
{
    const struct node *function = lambda->symbol->definition;
    join(walk, lambda, lambda->symbol);
    if (lambda->symbol->owner)
        join(walk, lambda, lambda->symbol->owner->name);
    for (unsigned i = 0; function && i < function_parameter_count(function); i++)
        if (carries(function->children[i]))
            join(walk, lambda, variable_vertex(walk, lambda->unit, function->children[i]->symbol));
}

static void connect_carrier(struct type_walk *walk, const struct node *node)
{
    g_hash_table_add(walk->graph->nodes, (void *)node);
    join_template(walk, node, node->type);
    bool names_variable = node->symbol && node->symbol->kind <= SYMBOL_FIELD && !node->symbol->is_system;
    if (names_variable)
        join(walk, node, variable_vertex(walk, node->unit, node->symbol));
    if (node->kind == NODE_CALL || node->kind == NODE_CAST || node->kind == NODE_NEW || node->kind == NODE_LIST)
        join_written_type(walk, node);

    if (node->kind == NODE_LAMBDA && node->symbol)
        connect_lambda(walk, node);
    else if ((node->kind == NODE_VARIABLE || node->kind == NODE_ENTRY) && names_variable)
        store(walk, node_child(node, 0), node->symbol, node->symbol->type);
    else if (node->kind == NODE_ASSIGN)
        copy_into(walk, node_child(node, 1), node_child(node, 0),
                  node->children[0]->symbol && becomes_view(node->children[0]->symbol->type));
    else if (node->kind != NODE_CALL && !names_variable)
        for (unsigned i = 0; i < node->count; i++)
            copy_into(walk, node->children[i], node, node->kind == NODE_LIST && !becomes_view(node->type));
}

static void connect_node(struct type_walk *walk, const struct node *node)
{
    if (carries(node))
        connect_carrier(walk, node);
    if (node->kind == NODE_FUNCTION)
        declare_function(walk, node);
    if (node->kind == NODE_CALL)
        connect_call(walk, node);
    if (node->kind == NODE_FOR_RANGE && carries(node->children[0]))
        copy_into(walk, node->children[1], node->children[0], false);
    const struct node *function = node->kind == NODE_RETURN ? node_function(node) : NULL;
    if (function)
        store(walk, node_child(node, 0), function->symbol, function->symbol->type->element);
}

static GHashTable *index_constructors(struct project *project)
{
    GHashTable *index = arena_table(project->arena);
    FOR_EACH (const struct unit *, unit, project->hosts)
        FOR_EACH (struct node *, root, unit->roots)
            if (root->symbol && root->symbol->is_constructor && root->symbol->owner)
                g_ptr_array_add(table_list(project->arena, index, root->symbol->owner->name), root);
    return index;
}

const struct type_graph *type_graph_of(struct project *project)
{
    static const char question;
    void **known = project_memo(project, (struct memo_key){.question = &question});
    if (*known)
        return *known;
    struct arena *arena = project->arena;
    struct type_graph *graph = *known = ARENA_NEW(arena, struct type_graph);
    *graph = (struct type_graph){arena_table(arena), arena_table(arena), arena_table(arena), arena_table(arena),
                                 arena_list(arena)};
    struct type_walk walk = {.project = project,
                             .arena = arena,
                             .graph = graph,
                             .words = {arena, NULL, arena_table(arena)},
                             .spelled = arena_table(arena),
                             .declared = arena_table(arena),
                             .constructors = index_constructors(project)};
    FOR_EACH (const struct unit *, unit, project->hosts) {
        walk.words.unit = unit;
        g_hash_table_remove_all(walk.declared);
        FOR_EACH (const struct node *, root, unit->language == LANGUAGE_CXX ? unit->roots : NULL)
            FOR_EACH_NODE (node, root)
                connect_node(&walk, node);
    }
    return graph;
}
