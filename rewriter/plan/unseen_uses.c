/* What code that no syntax tree shows may do with a slice or a kernel. Its tokens can stop a form; only a call of the
 * API by its exact name is harmless, as twins are chosen by token too. */
#include "facts/coverage/coverage.h"
#include "facts/flow/builder.h"
#include "facts/link/link.h"
#include "model/directive.h"
#include "plan/obstacles.h"

#include <string.h>

static const struct unit *unit_reading(const struct project *project, const struct source *source)
{
    FOR_EACH (const struct unit *, unit, project->hosts)
        if (unit->source == source || list_has(unit->sources, source))
            return unit;
    return NULL;
}

/* Names the condition of the outermost inactive branch around a place. */
static const char *branch_advice(struct arena *arena, const struct unit *unit, struct span at)
{
    const struct branch *branch = branch_around(at);
    while (branch && branch->parent && unit_skips(unit, branch->parent->code))
        branch = branch->parent;
    while (branch && branch->directive->kind == DIRECTIVE_ELSE)
        branch = branch->earlier;
    if (!branch)
        return NULL;
    return arena_printf(arena, "give the -I and -D options of the build that decides `%s` the other way",
                        span_text(branch->directive->span));
}

struct obstacle *unparsed_site(struct project *project, const struct site *site)
{
    const struct unit *unit = unit_reading(project, site->at.source);
    const struct token *name = token_from(site->at.source, site->at.begin);
    const struct diagnostic *error = unit ? unit_main_error(unit, site->at.source) : NULL;
    struct span nowhere = {0};
    FOR_EACH (const struct input_fault *, fault, project->faults)
        if (fault->at.source == site->at.source)
            return obstacle_new(project->arena, "kept-unparsed", fault->at, NULL, "its file could not be analysed: %s",
                                fault->cause);
    if (!unit || unit->failure)
        return obstacle_new(project->arena, "kept-unparsed", nowhere, NULL, "its file could not be analysed: %s",
                            unit ? unit->failure : "no C or C++ file includes it");
    if (unit_skips(unit, site->at))
        return obstacle_new(project->arena, "kept-unparsed", nowhere, branch_advice(project->arena, unit, site->at),
                            "it is in an inactive #if branch that does not parse here");
    if (link_covers(project, site->at) && !(token_is(name, "clCreateSubBuffer") && token_is(token_next(name), "(")))
        return obstacle_new(project->arena, "kept-uneditable", nowhere, "call clCreateSubBuffer by its own name",
                            "the function is called through a pointer");
    if (error)
        return obstacle_new(project->arena, "kept-unparsed", error->at, MEND_IT, "its file does not parse: %s",
                            error->message);
    return obstacle_new(project->arena, "kept-unparsed", nowhere, "remove it, or use it",
                        "it is in a %s that nothing uses", name->in_directive ? "macro" : "template");
}

static bool is_harmless(const struct node *mention)
{
    const struct token *word = token_from(mention->spelling.source, mention->spelling.begin);
    const struct token *callee =
        mention->kind == NODE_NAME && mention->is_only_read ? token_callee(word, &(unsigned){0}) : NULL;
    const struct known_call *known = callee ? known_call_named(token_name(callee)) : NULL;
    return known ? known->kind != CALL_CREATE_IMAGE && known->kind != CALL_RECORD && known->kind != CALL_ON_DESTROY
                 : token_is_any(callee, "printf fprintf sizeof if");
}

/* The functions and macros that the project defines, in any branch. */
static GHashTable *own_names(struct project *project)
{
    static const char question;
    void **slot = project_memo(project, (struct memo_key){&question, NULL, NULL, 0});
    FOR_EACH (struct source *, source, *slot ? NULL : project->sources) {
        *slot = *slot ? *slot : arena_table(project->arena);
        FOR_EACH_TOKEN (token, source) {
            const struct token *open = token->kind == TOKEN_WORD ? token_next(token) : NULL;
            if (token_is(open, "(") &&
                (token_is(token_previous(token), "define") || token_is(token_next(token_partner(open)), "{")))
                g_hash_table_add(*slot, (void *)token_name(token));
        }
    }
    return *slot;
}

/* The function with no source here that unseen code gives a handle to, by itself or perhaps in a copy. */
static const char *foreign_taker(struct project *project, const struct node *mention)
{
    const struct token *callee =
        token_callee(token_from(mention->spelling.source, mention->spelling.begin), &(unsigned){0});
    const char *name = callee && callee->kind == TOKEN_WORD ? token_name(callee) : NULL;
    bool is_free =
        name && !token_is_any(token_previous(callee), ". -> ::") &&
        !token_is_any(callee, "if while switch return assert decltype typeof __typeof__ typeid alignof noexcept");
    if (is_free && !known_call_named(name) && !is_c_library(name) && !g_hash_table_contains(own_names(project), name))
        return name;
    for (unsigned i = 0; i < mention->parent->count; i++) {
        const struct node *function = mention->parent->children[i];
        bool is_foreign = function->symbol->kind == SYMBOL_FUNCTION && !link_callees(project, function)->len &&
                          !known_call_named(function->symbol->name);
        FOR_EACH (const struct type *, parameter, is_foreign ? function->symbol->type->arguments : NULL)
            if (type_is_memory(parameter) || type_is_memory(parameter->element))
                return function->symbol->name;
    }
    return NULL;
}

/* A `void *` that holds a handle in this build holds another backend's memory in that backend's branch, and so does a
 * `float *` that shares a union with one. */
static bool is_surely_handle(const struct node *mention)
{
    const struct type *type = mention->type;
    while (type->element && !type_is_memory(type))
        type = type->element;
    return type->kind != TYPE_VOID && type->kind != TYPE_INTEGER && type->kind != TYPE_FLOAT;
}

static struct obstacle *describe(struct project *project, const struct node *mention, const char *predicate)
{
    const struct node *unseen = mention->kind == NODE_UNSEEN ? mention : mention->parent;
    const struct diagnostic *error = unit_main_error(unseen->unit, unseen->spelling.source);
    bool is_lost = error && unseen->text == CAUSE_ERROR;
    return obstacle_new(project->arena, "kept-unparsed", is_lost ? error->at : mention->expansion,
                        is_lost ? MEND_IT : branch_advice(project->arena, unseen->unit, mention->expansion),
                        "%s %s%s%s", unseen->text, predicate, is_lost ? ": " : "", is_lost ? error->message : "");
}

static struct objection objection_to_use(struct project *project, const struct node *mention)
{
    if (is_harmless(mention))
        return (struct objection){0};
    const char *taker =
        mention->kind == NODE_NAME && is_surely_handle(mention) ? foreign_taker(project, mention) : NULL;
    const char *predicate = !mention->symbol ? "calls a function that returns it"
                            : taker
                                ? arena_printf(project->arena, "may give `%s` to `%s`", mention->symbol->name, taker)
                                : arena_printf(project->arena, "names `%s`", mention->symbol->name);
    return (struct objection){describe(project, mention, predicate), taker ? FORM_KEPT : FORM_GUARDED};
}

void hear_unseen_use(struct hearing *hearing, const struct escape *escape)
{
    static const char question;
    struct project *project = hearing->project;
    void **slot = project_memo(project, (struct memo_key){.question = &question, .first = escape->at.node});
    struct objection *objection = *slot;
    if (!objection) {
        objection = *slot = ARENA_NEW(project->arena, struct objection);
        *objection = objection_to_use(project, escape->at.node);
    }
    object_to(hearing, objection->first_form, objection->obstacle, escape->at);
}

static bool may_reach_setter(const struct escape *escape)
{
    return escape->kind == ESCAPE_OPAQUE || escape->kind == ESCAPE_SYNTAX ||
           (escape->kind == ESCAPE_UNSEEN && !is_harmless(escape->at.node));
}

/* Kernel -> an escape to code that may set its arguments in a way that gets no twin. */
static GHashTable *kernels_in_doubt(struct project *project)
{
    static const char question;
    void **slot = project_memo(project, (struct memo_key){&question, NULL, NULL, 0});
    if (*slot)
        return *slot;
    *slot = arena_table(project->arena);
    FOR_EACH (const struct node *, call, link_known_calls(project))
        FOR_EACH (const struct value *, value,
                  call_kind(call) == CALL_CREATE_KERNEL ? flow_values(project, NULL, call) : NULL)
            FOR_EACH (const struct escape *, escape, value->kind == VALUE_KERNEL ? flow_escapes(project, value) : NULL)
                FOR_EACH (struct kernel *, kernel, may_reach_setter(escape) ? kernels_made_as(project, value) : NULL)
                    g_hash_table_insert(*slot, kernel, (void *)escape);
    return *slot;
}

/* A setter that is missed leaves the last offset in place. That is harmless only if every offset in the slot is 0. */
void hear_unseen_setters(struct hearing *hearing)
{
    struct project *project = hearing->project;
    FOR_EACH (const struct kernel_parameter *, parameter, hearing->group->parameters) {
        const struct escape *escape = g_hash_table_lookup(kernels_in_doubt(project), parameter->kernel);
        if (!escape)
            continue;
        const char *predicate = arena_printf(project->arena, "may set the arguments of `%s`", parameter->kernel->name);
        object_to(hearing, FORM_GUARDED,
                  escape->kind == ESCAPE_UNSEEN
                      ? describe(project, escape->at.node, predicate)
                      : obstacle_new(project->arena, "kept-public", node_place(escape->at.node), NULL,
                                     "code that is not seen %s", predicate),
                  (struct occurrence){0});
        return;
    }
}
