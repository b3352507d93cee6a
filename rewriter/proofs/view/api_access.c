#include "proofs/view/api_access.h"

#include "edit/spelling.h"
#include "facts/calls/calls.h"
#include "facts/flow/sites.h"
#include "facts/link/link.h"
#include "facts/writes/writes.h"
#include "model/handle.h"
#include "proofs/view/call_text.h"
#include "proofs/view/program_files.h"

#include <string.h>

/* The #undef that ends `#define clRetainMemObject clmRetainMemObject`; NULL for any other macro. */
static const struct directive *redirection_end(const struct macro *macro)
{
    g_autofree char *twin = g_strconcat("clm", macro->name + strlen("cl"), NULL);
    FOR_EACH (const struct directive *, directive,
              !macro->parameters && span_is(macro->body, twin) ? source_directives(macro->whole.source) : NULL)
        if (directive->kind == DIRECTIVE_UNDEF && directive->name == macro->name &&
            directive->span.begin > macro->whole.begin)
            return directive->within == macro->directive->within ? directive : NULL;
    return NULL;
}

bool is_redirected_at(struct span at, const char *function)
{
    FOR_EACH (const struct macro *, macro, source_macros_named(at.source, function))
        if (redirection_end(macro) && span_contains(span_join(macro->whole, redirection_end(macro)->span), at) &&
            branch_is_within(branch_around(at), macro->directive->within))
            return true;
    return false;
}

bool program_defines(struct project *project, const struct program *program, const char *function)
{
    FOR_EACH (struct source *, source, program_files(project, program))
        FOR_EACH (const struct macro *, macro, source_macros_named(source, function))
            if (!redirection_end(macro))
                return true;
    const char *name = g_intern_string(function);
    FOR_EACH (const struct unit *, unit, program->units)
        FOR_EACH (const struct node *, root, unit->roots)
            if (root->symbol && root->symbol->name == name && !root->symbol->is_method)
                return true;
    return false;
}

/* One call that the linker or a vendored loader serves shows that they serve all. */
static bool is_served_from_outside(struct project *project, const struct program *program, const struct node *call)
{
    if (call_is_binding(call))
        return !program_defines(project, program, "clCreateBuffer");
    const struct symbol *pointer = node_variable(node_child(call, 0));
    if (!call->symbol || call->symbol->kind != SYMBOL_FUNCTION)
        return pointer && pointer->is_system;
    return link_definitions(project, call->unit, call->symbol)->len == 0;
}

static bool has_own_loader(struct project *project, const struct program *program)
{
    bool has_calls = false;
    FOR_EACH (const struct node *, call, link_known_calls(project)) {
        if (call_is_twin(call) || !list_has(call->unit->programs, program) ||
            (node_function(call) && surely_not(function_is_reachable(project, node_function(call)))))
            continue;
        if (is_served_from_outside(project, program, call))
            return false;
        if (call_is_binding(call))
            return true;
        has_calls = true;
    }
    return has_calls;
}

static bool replaces_api_headers(struct source *source)
{
    for (const struct token *word = word_from(source, 0, "cl_mem"); word;
         word = word_from(source, word->span.end, "cl_mem"))
        if (token_is(token_next(word), ";"))
            return !word_from(source, 0, "CL_VERSION_1_1");
    return false;
}

const struct token *api_stub_for(struct project *project, const struct program *program, const char *function)
{
    static const char question;
    struct memo_key key = {.question = &question, .first = program};
    if (!*project_memo(project, key)) {
        GPtrArray *files = arena_list(project->arena);
        FOR_EACH (struct source *, source, program_files(project, program))
            if (replaces_api_headers(source))
                g_ptr_array_add(files, source);
        *project_memo(project, key) = files;
    }
    FOR_EACH (struct source *, source, *project_memo(project, key))
        for (const struct token *word = word_from(source, 0, function); word;
             word = word_from(source, word->span.end, function))
            if (token_is(token_next(word), "(") && !token_is_called(word) && !link_covers(project, word->span))
                return word;
    return NULL;
}

bool can_call_by_name(struct project *project, const struct program *program, const char *function)
{
    static const char question;
    struct memo_key key = {.question = &question, .first = program};
    if (!*project_memo(project, key)) {
        int answer = 1 + has_own_loader(project, program);
        *project_memo(project, key) = GINT_TO_POINTER(answer);
    }
    return *project_memo(project, key) == GINT_TO_POINTER(1) || program_defines(project, program, function);
}

/* `api` in `api.clFinish(queue)`. */
static const struct node *table_of(const struct node *call)
{
    const struct node *member = node_bare(node_child(call, 0));
    const struct node *table = node_is(member, NODE_MEMBER) ? node_bare(node_child(member, 0)) : NULL;
    bool is_global = table && node_variable(table) && table->symbol->kind == SYMBOL_GLOBAL && table->symbol->key;
    return is_global && member->symbol && member->symbol->at.source != call->unit->source ? table : NULL;
}

const char *call_through_table(struct project *project, const struct program *program, const char *function)
{
    FOR_EACH (const struct node *, call, link_known_calls(project)) {
        const struct node *table = list_has(call->unit->programs, program) ? table_of(call) : NULL;
        if (!table)
            continue;
        bool is_pointer = table->type->kind == TYPE_POINTER;
        FOR_EACH (const struct symbol *, field, (is_pointer ? table->type->element : table->type)->fields)
            if (strcmp(field->name, function) == 0 && writes_of(project, call->unit, field)->all->len)
                return arena_printf(project->arena, "%s%s%s", table->symbol->qualified, is_pointer ? "->" : ".",
                                    function);
        break;
    }
    return NULL;
}

bool call_is_behind_macro(struct project *project, const struct program *program, const struct node *call)
{
    const struct node *function = node_function(call);
    FOR_EACH (struct source *, source, function ? program_files(project, program) : NULL)
        FOR_EACH (const struct macro *, macro, source_macros_named(source, call_known(call)->name))
            if (span_has_word(macro->body, function->symbol->name))
                return true;
    return false;
}

/* A loader may name the function too, as a field or in an argument. */
static bool calls_itself(const struct macro *macro)
{
    FOR_EACH_TOKEN_IN (token, macro->body)
        if (token_is(token, macro->name) && token_is(token_next(token), "(") && names_the_api(token))
            return true;
    return false;
}

/* A loader's macros come with the API itself, so the twins go through them too. */
static bool is_loader(struct source *source)
{
    static const char *const FIRST_CALLS[] = {"clGetPlatformIDs", "clCreateContext", "clCreateContextFromType"};
    for (size_t i = 0; i < G_N_ELEMENTS(FIRST_CALLS); i++)
        FOR_EACH (const struct macro *, macro, source_macros_named(source, FIRST_CALLS[i]))
            if (!calls_itself(macro))
                return true;
    return false;
}

const struct macro *wrapper_macro(struct project *project, const struct program *program, const char *function)
{
    FOR_EACH (struct source *, source, program_files(project, program))
        FOR_EACH (const struct macro *, macro, source_macros_named(source, function))
            if (!redirection_end(macro) && (!is_loader(source) || calls_itself(macro)))
                return macro;
    return NULL;
}

static bool pastes_api_names(struct source *source)
{
    for (const struct token *word = word_from(source, 0, "cl"); word; word = word_from(source, word->span.end, "cl"))
        if (token_is(token_next(word), "##"))
            return true;
    return false;
}

static bool serves_other_files(struct project *project, const struct program *program, const struct macro *macro)
{
    FOR_EACH (const struct program *, other, project->programs) {
        const GPtrArray *files = program_files(project, other);
        FOR_EACH (struct source *, source, other != program && list_has(files, macro->whole.source) ? files : NULL)
            if (word_from(source, 0, macro->name) && !list_has(program_files(project, program), source))
                return true;
    }
    return false;
}

bool wrappers_can_move(struct project *project, const struct program *program, const char *function)
{
    FOR_EACH (struct source *, source, program_files(project, program)) {
        FOR_EACH (const struct macro *, macro, source_macros_named(source, function))
            if (!macro->parameters || serves_other_files(project, program, macro))
                return false;
        if (pastes_api_names(source))
            return false;
    }
    FOR_EACH (const struct node *, call, link_known_calls(project))
        if (call_is_binding(call) && list_has(call->unit->programs, program))
            return false;
    return !has_own_loader(project, program);
}

struct obstacle *macro_is_bypassed(struct arena *arena, const struct macro *wrapper)
{
    if (!wrapper)
        return NULL;
    return obstacle_new(arena, "kept-uneditable", wrapper->whole,
                        "give the macro a name of its own, and call it by that",
                        "a macro wraps `%s`, and migrated calls would go around it", wrapper->name);
}

static bool may_quote(struct project *project, const struct program *program, const struct token *user)
{
    const struct directive *around = directive_of(user);
    bool is_variadic;
    if (around && around->macro && macro_parameter(around->macro, user, &is_variadic) >= 0)
        return true;
    FOR_EACH (struct source *, source, program_files(project, program))
        FOR_EACH (const struct macro *, macro, source_macros_named(source, token_name(user)))
            FOR_EACH_TOKEN_IN (token, macro->body)
                if (token_is_any(token, "# ##"))
                    return true;
    return false;
}

bool name_is_quoted(struct project *project, const struct program *program, const struct token *name)
{
    const struct token *open = token_previous(name);
    if (!token_is_any(open, "( ,") || !token_is_any(token_next(name), ") ,"))
        return false;
    /* A macro that calls the function may quote its name too, for a message. */
    FOR_EACH (const struct node *, call, link_known_calls(project))
        if (span_equal(call->name, name->span))
            return false;
    if (!link_covers(project, name->span))
        return token_is(open, "(") && token_is(token_next(name), ")");
    while (open && !token_is_any(open, "( { ;"))
        open = token_previous(token_is(open, ")") && token_partner(open) ? token_partner(open) : open);
    return token_is(open, "(") && token_previous(open) && may_quote(project, program, token_previous(open));
}

bool name_gives_address(struct project *project, const struct token *name)
{
    static const char question;
    void **known = project_memo(project, (struct memo_key){.question = &question});
    GHashTable *names = *known;
    if (!names) {
        names = *known = span_table(project->arena);
        FOR_EACH (const struct unit *, unit, project->hosts)
            FOR_EACH (const struct node *, root, unit->roots)
                FOR_EACH_NODE (node, root)
                    if (node->kind == NODE_NAME && node->symbol && node->symbol->kind == SYMBOL_FUNCTION &&
                        known_call_named(node->symbol->qualified) && node_is_evaluated(node))
                        g_hash_table_add(names, &node->name);
    }
    return g_hash_table_contains(names, &name->span);
}

/* Whether a call's pointer holds functions, all of which have an origin of one of two kinds. */
static bool holds_only(struct project *project, const struct node *call, enum node_kind kind, enum node_kind other)
{
    const GPtrArray *values = call->symbol ? NULL : flow_values(project, NULL, node_child(call, 0));
    FOR_EACH (const struct value *, value, values)
        if (value->kind == VALUE_UNKNOWN ||
            (value->kind == VALUE_FUNCTION && value->origin->kind != kind && value->origin->kind != other))
            return false;
    return values_have(values, VALUE_FUNCTION);
}

bool pointer_holds_named(struct project *project, const struct node *call)
{
    return holds_only(project, call, NODE_NAME, NODE_FUNCTION);
}

struct span replaceable_pointer(struct project *project, const struct node *call)
{
    const struct node *pointer = node_child(call, 0);
    if (!holds_only(project, call, NODE_NAME, NODE_STRING) || !expression_is_written(pointer) ||
        !expression_is_pure(pointer))
        return (struct span){0};
    /* The twin calls the function by name, which may lead back here. */
    FOR_EACH (const struct program *, program, call->unit->programs)
        if (program_defines(project, program, call_known(call)->name))
            return (struct span){0};
    /* A table that is filled in a loop may hold any of its functions anywhere, for all that the flow knows. */
    FOR_EACH (const struct value *, value,
              values_of_kind(project, flow_values(project, NULL, pointer), VALUE_FUNCTION)) {
        const char *name = value->origin->kind == NODE_STRING ? value->origin->text : value->origin->symbol->qualified;
        if (known_call_named(name) != call_known(call))
            return (struct span){0};
    }
    return pointer->spelling;
}
