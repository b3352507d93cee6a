/* A function can lack a body although the project has its text: clang does not instantiate a template whose
 * definition has an error, and no one knows which library a name is looked up in. */
#include "facts/coverage/coverage.h"

#include "facts/flow/flow.h"
#include "facts/link/link.h"
#include "facts/writes/writes.h"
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

static const struct node *look_up_in(const struct node *value)
{
    FOR_EACH_NODE (node, value)
        if (looks_up_function(node))
            return node;
    return NULL;
}

/* The call to dlsym or its kin that gives a call its pointer, or NULL. */
static const struct node *look_up_behind(struct project *project, const struct node *call)
{
    const struct node *callee = node_bare(node_child(call, 0));
    if (node_is(callee, NODE_UNARY) && callee->op == OP_DEREFERENCE)
        callee = node_bare(node_child(callee, 0));
    if (!callee || !callee->symbol || (callee->kind != NODE_NAME && callee->kind != NODE_MEMBER))
        return look_up_in(callee);
    const struct node *found = look_up_in(callee->symbol->definition);
    FOR_EACH (const struct write *, write, writes_of(project, call->unit, callee->symbol)->all)
        found = found ? found : look_up_in(write->value);
    return found;
}

/* A function of the project may have that name, but the library that is loaded may be anyone's. */
static struct obstacle *why_body_is_loaded(struct project *project, const struct node *call)
{
    const struct node *look_up = look_up_behind(project, call);
    if (!look_up)
        return NULL;
    const struct node *name = node_bare(call_argument_at(look_up, call_argument_count(look_up) - 1));
    return obstacle_new(project->arena, "kept-library", node_place(call),
                        "if the function is the project's own, link it and call it by name; else pass it the parent "
                        "and an offset",
                        "%s is looked up with %s, so any library that is loaded may supply it",
                        node_is(name, NODE_STRING) ? arena_printf(project->arena, "`%s`", name->text)
                                                   : "the function that is called",
                        look_up->symbol->name);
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
    if (!function)
        return why_body_is_loaded(project, call);
    if (function->is_system)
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
