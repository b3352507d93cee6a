/* Code that would still compile once a cl::Buffer is a clm::View, and would then do something else. */
#include "facts/link/link.h"
#include "proofs/view/call_text.h"
#include "proofs/view/program_files.h"
#include "proofs/view/retyping.h"
#include "proofs/view/type_graph.h"

#include <string.h>

static struct obstacle *type_must_stay(struct project *project, struct span at, const char *how)
{
    return obstacle_new(project->arena, "kept-uneditable", at, "hold the slice in a plain cl_mem",
                        "its cl::Buffer would have to become a clm::View, and %s", how);
}

/* The type that the code around an expression takes it as; NULL if that is not plain to see. */
static const struct type *type_wanted(const struct node *value)
{
    const struct node *user = value->parent;
    switch (user ? user->kind : NODE_EMPTY) {
    case NODE_VARIABLE:
    case NODE_ENTRY:
        return user->symbol ? user->symbol->type : NULL;
    case NODE_ASSIGN:
        return node_child(user, 0)->type;
    case NODE_CAST:
    case NODE_CHOICE:
        return user->type;
    case NODE_LIST:
        return user->type->kind == TYPE_ARRAY ? user->type->element : user->type;
    case NODE_RETURN:
        return node_function(user)->symbol->type->element;
    case NODE_CALL:
        if (user->symbol && user->symbol->is_constructor && user->symbol->is_system)
            return user->type;
        if (user->symbol && user->symbol->is_system && strcmp(user->symbol->name, "operator=") == 0)
            return call_argument_at(user, 0)->type;
        return node_position(value) ? call_parameter_type(user, node_position(value) - 1) : NULL;
    default:
        return NULL;
    }
}

static bool forgets_type(const struct type *type)
{
    while (type && type->element && type->kind != TYPE_FUNCTION)
        type = type->element;
    FOR_EACH (const struct type *, argument,
              type && type->kind == TYPE_RECORD && type->is_system ? type->arguments : NULL)
        if (forgets_type(argument))
            return true;
    return type && (type->kind == TYPE_VOID || type_is_class(type, "std::any") || type_is_class(type, "boost::any"));
}

/* Whoever gets the object back says what it is, and the compiler believes that. */
static bool is_cast_away(const struct node *value)
{
    const struct type *wanted = value->kind == NODE_VARIABLE ? NULL : type_wanted(value);
    if (!wanted || wanted->kind == TYPE_VOID || is_built_on_buffer(wanted) || g_str_has_prefix(wanted->name, "cl::"))
        return false;
    /* The address of a buffer serves as that of its handle. */
    if (call_known(node_user(value)))
        return false;
    bool is_test = wanted->kind == TYPE_INTEGER && wanted->size == 1;
    return forgets_type(wanted) || (node_is(value->parent, NODE_CAST) && !is_test);
}

static bool is_cast_back(const struct node *node)
{
    const struct node *operand = node_is(node, NODE_CAST) ? node_child(node, 0) : NULL;
    return operand && !becomes_view(node->type) && !is_built_on_buffer(operand->type) && !node_is_null(operand) &&
           !(node_is(operand, NODE_CALL) && operand->symbol && operand->symbol->is_system);
}

/* The `<` or `(` whose list a token is in, or NULL. */
static const struct token *enclosing_list(const struct token *token)
{
    int depth = 0;
    while ((token = token_previous(token)) && !token_is_any(token, "; { }")) {
        if (token_is(token, ")") && token_partner(token))
            token = token_partner(token);
        else if (token_is(token, "(") || (token_is(token, "<") && depth-- == 0))
            return token;
        else if (token_is_any(token, "> >>"))
            depth += (int)(token->span.end - token->span.begin);
    }
    return NULL;
}

static bool declares(struct span template, const struct token *name)
{
    FOR_EACH_TOKEN_IN (token, template) {
        if (token_is(token, "{"))
            break;
        if (token_name(token) == token_name(name) &&
            (token_is_any(token_previous(token), "class struct") || token_is(token_next(token), "(")))
            return true;
    }
    return false;
}

/* Whether a template only holds or passes on what it is given. One of the project's by the same name may do more. */
static bool is_holder(const struct program *program, const struct token *name)
{
    static const char HOLDERS[] = "KernelFunctor make_kernel setArg vector array deque list forward_list map multimap "
                                  "unordered_map pair tuple optional shared_ptr unique_ptr weak_ptr make_shared "
                                  "make_unique initializer_list reference_wrapper span function queue stack";
    if (!token_is_any(name, HOLDERS))
        return false;
    if (token_is(token_previous(name), "::") && token_is_any(token_previous(token_previous(name)), "std boost cl clm"))
        return true;
    FOR_EACH (const struct unit *, unit, program->units)
        FOR_EACH (const struct span *, template, unit->templates)
            if (declares(*template, name))
                return false;
    return true;
}

/* For a mention of the type that declares no variable, result or new object. */
static const char *tests_type(const struct program *program, const struct token *name)
{
    if (token_is_any(token_previous(name), "class struct"))
        return token_is(token_next(name), ";") ? "it is only declared here" : NULL;
    for (const struct token *open = enclosing_list(name); open; open = enclosing_list(open)) {
        const struct token *owner = token_previous(open);
        if (token_is(open, "(") || (token_is(owner, "setArg") && member_operator(owner) && token_is(name, "Buffer")))
            return NULL;
        if (!is_holder(program, owner))
            return "this casts to, tests for or is specialised for the old type";
    }
    return NULL;
}

static bool is_in_bindings_namespace(const struct token *token)
{
    while (token && !token_is_any(token, "{ }"))
        token = token_previous(token);
    return token_is(token, "{") && token_is(token_previous(token), "cl");
}

static bool names_old_type(const struct token *token)
{
    if (!token_is_any(token, "Buffer Memory") || !qualified_name(token).source || token_is(token_next(token), "::"))
        return false;
    if (token_is_any(token_previous(token), "class struct"))
        return is_in_bindings_namespace(token);
    return token_is(token_previous(token), "::") || strstr(token->span.source->bytes, "namespace cl");
}

/* Whether a token lies in the arguments of a trait, or in those that a template is specialised for. */
static bool is_tested(const struct token *token)
{
    for (const struct token *open = enclosing_list(token); open; open = enclosing_list(open)) {
        const struct token *owner = token_previous(open);
        const char *name = token_is(open, "<") && owner ? span_text(owner->span) : "";
        if (g_str_has_prefix(name, "is_") ||
            token_is_any(owner, "same_as derived_from convertible_to holds_alternative typeid") ||
            (*name && token_is_any(token_previous(owner), "struct class")))
            return true;
    }
    return false;
}

/* The name that a typedef or `using` around a token declares, or NULL. */
static const struct token *alias_around(const struct token *token)
{
    const struct token *first = token, *last = token;
    while (token_previous(first) && !token_previous(first)->in_directive &&
           !token_is_any(token_previous(first), "; { } :"))
        first = token_previous(first);
    while (token_next(last) && !token_is_any(token_next(last), "; {"))
        last = token_next(last);
    if (token_is(first, "using"))
        return token_is(token_next(token_next(first)), "=") ? token_next(first) : NULL;
    return token_is(first, "typedef") ? last : NULL;
}

struct type_names {
    const struct program *program;
    GHashTable *aliases;   /* interned names of what is built on the old type */
    GHashTable *variables; /* from such a name to its symbols */
};

/* A local variable or a parameter lends its name only to its own function. */
static bool may_name_variable(const struct type_names *names, const struct token *token)
{
    FOR_EACH (const struct symbol *, variable, g_hash_table_lookup(names->variables, token_name(token))) {
        const struct node *function = variable->kind == SYMBOL_LOCAL || variable->kind == SYMBOL_PARAMETER
                                          ? node_function(variable->definition)
                                          : NULL;
        if (!function || token->in_directive || span_contains(function->expansion, token->span))
            return true;
    }
    return false;
}

static bool stands_for_old_type(const struct type_names *names, const struct token *token)
{
    if (token_is(token_previous(token), "(") && token_is_any(token_previous(token_previous(token)), "decltype typeid"))
        return may_name_variable(names, token) || names_old_type(token);
    return names_old_type(token) || g_hash_table_contains(names->aliases, token_name(token));
}

/* Gives whether it learnt a name, which an earlier file may use. */
static bool learn_aliases(struct type_names *names, struct source *source)
{
    bool has_learnt = false;
    FOR_EACH_TOKEN (token, source) {
        const struct token *alias =
            token->kind == TOKEN_WORD && stands_for_old_type(names, token) ? alias_around(token) : NULL;
        has_learnt |= alias && g_hash_table_add(names->aliases, (void *)token_name(alias));
    }
    return has_learnt;
}

static struct obstacle *find_test_in(struct project *project, const struct type_names *names, struct source *source)
{
    const struct type_graph *graph = type_graph_of(project);
    FOR_EACH_TOKEN (token, source) {
        if (token->kind != TOKEN_WORD || !stands_for_old_type(names, token))
            continue;
        const char *how = names_old_type(token) && !g_hash_table_contains(graph->tokens, token)
                              ? tests_type(names->program, token)
                              : NULL;
        if (how || is_tested(token))
            return type_must_stay(project, token->span, how ? how : "this tests for the old type");
    }
    return NULL;
}

static struct obstacle *find_test_in_program(struct project *project, const struct program *program)
{
    static const char question;
    struct memo_key key = {.question = &question, .first = program};
    if (*project_memo(project, key))
        return *(struct obstacle **)*project_memo(project, key);
    struct type_names names = {program, arena_table(project->arena), arena_table(project->arena)};
    g_autoptr(GList) variables = g_hash_table_get_keys(type_graph_of(project)->symbols);
    for (const GList *variable = variables; variable; variable = variable->next)
        g_ptr_array_add(table_list(project->arena, names.variables, ((struct symbol *)variable->data)->name),
                        variable->data);
    for (bool has_learnt = true; has_learnt;) {
        has_learnt = false;
        FOR_EACH (struct source *, source, program_files(project, program))
            has_learnt |= learn_aliases(&names, source);
    }
    struct obstacle **found = ARENA_NEW(project->arena, struct obstacle *);
    FOR_EACH (struct source *, source, program_files(project, program))
        *found = *found ? *found : find_test_in(project, &names, source);
    *project_memo(project, key) = (void *)found;
    return *found;
}

static bool holds_any(struct span span, const GPtrArray *tokens)
{
    FOR_EACH (const struct token *, token, tokens)
        if (span_contains(span, token->span))
            return true;
    return false;
}

/* A whole buffer only converts to a View, so a template of the same name would now fit it better. */
static struct obstacle *find_rival_template(struct project *project, const struct node *parameter,
                                            const struct retyping *retyping)
{
    const struct node *function = parameter->parent;
    const struct token *own = token_from(function->name.source, function->name.begin);
    FOR_EACH (const struct span *, template, own && own->kind == TOKEN_WORD ? function->unit->templates : NULL) {
        FOR_EACH_TOKEN_IN (token, *template) {
            if (token == own || !token_is(token, span_text(own->span)) || !token_is(token_next(token), "("))
                continue;
            const struct token *close = token_partner(token_next(token));
            bool is_declared = !token_is_called(token) || token_is_any(token_previous(token), "& && >");
            if (close && is_declared && !holds_any(span_join(token->span, close->span), retyping->types))
                return type_must_stay(project, token->span,
                                      "whole buffers would then choose this template over the overload for them");
        }
    }
    return NULL;
}

static struct obstacle *find_test_at(struct project *project, const struct node *node, const struct retyping *retyping)
{
    if (is_cast_away(node) || is_cast_back(node))
        return type_must_stay(project, node_place(node), "here it goes through a cast or an untyped pointer");
    bool is_parameter = node->kind == NODE_VARIABLE && node_is(node->parent, NODE_FUNCTION);
    bool is_spelled =
        is_parameter && (!node->parent->symbol->is_instance || holds_any(node->spelling, retyping->types));
    if (is_parameter && !is_spelled && span_has_word(node->parent->expansion, "typeid"))
        return type_must_stay(project, node_place(node), "this template asks for its type");
    return is_spelled ? find_rival_template(project, node, retyping) : NULL;
}

struct obstacle *find_type_test(struct project *project, const struct group *group, const struct retyping *retyping)
{
    struct obstacle *obstacle = NULL;
    FOR_EACH (const struct node *, node, retyping->nodes)
        obstacle = obstacle ? obstacle : find_test_at(project, node, retyping);
    FOR_EACH (const struct program *, program, group->programs)
        obstacle = obstacle ? obstacle : find_test_in_program(project, program);
    return obstacle;
}
