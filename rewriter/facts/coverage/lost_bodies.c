/* A function can lack a body although the project has its text: clang does not instantiate a template whose
 * definition has an error. */
#include "facts/coverage/coverage.h"

#include "facts/link/link.h"
#include "model/token.h"

const char MEND_IT[] = "mend the error, or give the missing -I and -D options";

static bool starts_definition(const struct token *name)
{
    const struct token *after = token_is(token_next(name), "(") ? token_next(token_partner(token_next(name))) : NULL;
    while (token_is_any(after, "const noexcept override"))
        after = token_next(after);
    return token_is(after, "{");
}

/* The name of a template is covered whether or not it was instantiated, and a call that does not parse is tied to no
 * declaration. */
static bool has_lost_definition(const struct project *project, const struct unit *unit, const struct symbol *function)
{
    FOR_EACH (struct source *, source,
              !function->at.source || list_has(unit->sources, function->at.source) ? unit->sources : NULL)
        for (const struct token *word = word_from(source, 0, function->name); word;
             word = word_from(source, word->span.end, function->name))
            if (starts_definition(word) && !unit_skips(unit, word->span) &&
                (function->is_instance || !function->at.source || !link_covers(project, word->span)))
                return true;
    return false;
}

/* It names neither a function nor a pointer to one. */
static bool is_unresolved(const struct node *call)
{
    const struct node *callee = node_bare(node_child(call, 0));
    const struct type *type = callee ? type_referent(callee->type) : NULL;
    return !call->symbol && !(callee && callee->symbol) &&
           !(type && (type->kind == TYPE_POINTER || type->kind == TYPE_FUNCTION));
}

/* In a file that sees the function's declaration. */
static struct obstacle *why_body_is_inactive(struct project *project, const struct symbol *function)
{
    static const struct token none;
    void **slot = project_memo(project, (struct memo_key){&none, function->name, function->at.source, 0});
    FOR_EACH (const struct unit *, unit, *slot ? NULL : project->hosts)
        for (const struct token *word =
                 list_has(unit->sources, function->at.source) ? word_from(unit->source, 0, function->name) : NULL;
             word && !*slot; word = word_from(unit->source, word->span.end, function->name))
            *slot = starts_definition(word) && unit_skips(unit, word->span) ? (void *)word : NULL;
    const struct token *name = *slot = *slot ? *slot : (void *)&none;
    return name == &none
               ? NULL
               : obstacle_new(project->arena, "kept-unparsed", name->span, "give the -D options that it needs",
                              "`%s` is defined in an inactive #if branch", function->qualified);
}

struct obstacle *why_body_is_lost(struct project *project, const struct node *call)
{
    static const struct diagnostic none;
    const struct symbol *function = call->symbol;
    const struct diagnostic *cause = is_unresolved(call) ? unit_main_error(call->unit, NULL) : NULL;
    if (cause)
        return obstacle_new(project->arena, "kept-unparsed", cause->at, MEND_IT,
                            "a parse error hides which function is called at %s:%u: %s", node_place(call).source->name,
                            span_position(node_place(call)).line, cause->message);
    if (!function || function->is_system)
        return NULL;
    const void *home = function->at.source ? (void *)function->at.source : call->unit;
    void **slot = project_memo(project, (struct memo_key){&none, function->name, home, 0});
    FOR_EACH (const struct unit *, unit, *slot ? NULL : project->hosts)
        if (!*slot && (function->at.source || unit == unit_base(call->unit)) && unit_main_error(unit, NULL) &&
            has_lost_definition(project, unit, function))
            *slot = (void *)unit_main_error(unit, NULL);
    const struct diagnostic *error = *slot ? *slot : &none;
    *slot = (void *)error;
    return error == &none
               ? why_body_is_inactive(project, function)
               : obstacle_new(project->arena, "kept-unparsed", error->at, MEND_IT,
                              "a parse error hides the body of `%s`: %s", function->qualified, error->message);
}
