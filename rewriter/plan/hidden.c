/* Searches, by token, the code that no syntax tree shows. */
#include "facts/coverage/coverage.h"
#include "facts/flow/builder.h"
#include "facts/link/link.h"

#include "plan/obstacles.h"

#include <string.h>

static const char *const KEYWORDS[] = {"if", "while", "for", "switch", "return", "sizeof", "assert", "defined", NULL};

static const struct unit *unit_reading(const struct project *project, const struct source *source)
{
    FOR_EACH (const struct unit *, unit, project->hosts)
        if (unit->source == source || list_has(unit->sources, source))
            return unit;
    return NULL;
}

static const struct diagnostic *first_error(const struct unit *unit, const struct source *preferred)
{
    const struct diagnostic *first = NULL;
    FOR_EACH (const struct diagnostic *, diagnostic, unit->diagnostics)
        if (diagnostic->is_error && (!first || (first->at.source != preferred && diagnostic->at.source == preferred &&
                                                !strstr(first->message, "not found"))))
            first = diagnostic;
    return first;
}

static const char *advice_for(const struct diagnostic *error)
{
    if (g_str_has_suffix(error->message, "file not found"))
        return "install that header, or give its folder with -I";
    return "mend the error, or give the missing -I and -D options";
}

struct obstacle *unparsed_site(struct project *project, const struct site *site)
{
    const struct unit *unit = unit_reading(project, site->at.source);
    const struct token *name = token_from(site->at.source, site->at.begin);
    const struct diagnostic *error = unit ? first_error(unit, site->at.source) : NULL;
    struct span nowhere = {0};
    FOR_EACH (const struct input_fault *, fault, project->faults)
        if (fault->at.source == site->at.source)
            return obstacle_new(project->arena, "kept-unparsed", fault->at, NULL, "its file could not be analysed: %s",
                                fault->cause);
    if (!unit || unit->failure)
        return obstacle_new(project->arena, "kept-unparsed", nowhere, NULL, "its file could not be analysed: %s",
                            unit ? unit->failure : "no C or C++ file includes it");
    if (unit_skips(unit, site->at))
        return obstacle_new(project->arena, "kept-unparsed", nowhere, "give the -D options that switch the branch on",
                            "it is in an inactive #if branch");
    if (link_covers(project, site->at) && !token_is(token_next(name), "("))
        return obstacle_new(project->arena, "kept-uneditable", nowhere, "call clCreateSubBuffer by its own name",
                            "the function is called through a pointer");
    if (error)
        return obstacle_new(project->arena, "kept-unparsed", error->at, advice_for(error),
                            "its file does not parse: %s", error->message);
    return obstacle_new(project->arena, "kept-unparsed", nowhere, "remove it, or use it",
                        "it is in a %s that nothing uses", name->in_directive ? "macro" : "template");
}

/* The name of the call whose arguments a token is among, or NULL. */
static const struct token *enclosing_callee(const struct token *token)
{
    for (token = token_previous(token);
         token && !token_is(token, ";") && !token_is(token, "{") && !token_is(token, "}");
         token = token_previous(token)) {
        const struct token *before = token_previous(token);
        if (token_is(token, ")"))
            token = token_partner(token);
        else if (token_is(token, "(") && before && before->kind == TOKEN_WORD)
            return before;
    }
    return NULL;
}

/* Twins are chosen by token, so the API and the project's own functions and macros can take a view anywhere. */
static GHashTable *names_that_take_views(struct project *project)
{
    GHashTable *names = arena_text_table(project->arena);
    FOR_EACH (struct source *, source, project->sources) {
        FOR_EACH_TOKEN (token, source) {
            const struct token *open = token->kind == TOKEN_WORD ? token_next(token) : NULL;
            if (token_is(open, "(") &&
                (token_is(token_previous(token), "define") || token_is(token_next(token_partner(open)), "{")))
                g_hash_table_add(names, (void *)span_text(token->span));
        }
    }
    return names;
}

static bool takes_views(const struct token *callee)
{
    const char *name = span_text(callee->span);
    const struct known_call *known = known_call_named(name);
    if (known)
        return known->kind != CALL_CREATE_IMAGE;
    const struct token *before = token_previous(callee);
    return g_strv_contains(KEYWORDS, name) || is_c_library(name) || g_str_has_prefix(name, "clm") ||
           token_is(before, ".") || token_is(before, "->") || token_is(token_previous(before), "clm") ||
           token_is(token_previous(before), "std") || g_str_has_suffix(name, "_cast");
}

static bool may_mean(const struct symbol *holder, const struct token *mention)
{
    const struct token *before = token_previous(mention), *after = token_next(mention);
    bool is_member = token_is(before, ".") || token_is(before, "->");
    if (holder->kind == SYMBOL_FIELD)
        return is_member || (holder->owner && holder->at.source == mention->span.source);
    if (holder->kind == SYMBOL_LOCAL || holder->kind == SYMBOL_PARAMETER)
        return !is_member && node_function(holder->definition) &&
               span_contains(node_function(holder->definition)->expansion, mention->span);
    return token_is(after, "(") == (holder->kind == SYMBOL_FUNCTION);
}

static struct obstacle *hidden_escape(struct project *project, const GPtrArray *holders)
{
    GHashTable *own_names = NULL;
    FOR_EACH (const struct symbol *, holder, holders) {
        FOR_EACH (const struct span *, at, unseen_mentions(project, holder->name)) {
            const struct token *mention = token_from(at->source, at->begin);
            const struct token *callee = may_mean(holder, mention) ? enclosing_callee(mention) : NULL;
            if (!callee || takes_views(callee))
                continue;
            own_names = own_names ? own_names : names_that_take_views(project);
            if (!g_hash_table_contains(own_names, span_text(callee->span)))
                return obstacle_new(project->arena, "kept-unparsed", *at,
                                    "give the -D options that switch the branch on",
                                    "an inactive #if branch gives `%s` to `%s`", holder->name, span_text(callee->span));
        }
    }
    return NULL;
}

/* A parse error deletes statements without a trace, and one of them may use the handle. */
static struct obstacle *deleted_use(struct project *project, const GPtrArray *holders)
{
    FOR_EACH (const struct symbol *, holder, holders) {
        const struct node *function = holder->kind == SYMBOL_FUNCTION ? NULL : node_function(holder->definition);
        const struct diagnostic *error = function ? first_error(function->unit, function->expansion.source) : NULL;
        if (!error)
            continue;
        FOR_EACH_TOKEN_IN (token, function->expansion)
            if (token_is(token, holder->name) && may_mean(holder, token) && !token->in_directive &&
                !link_covers(project, token->span) && !unit_skips(function->unit, token->span))
                return obstacle_new(project->arena, "kept-unparsed", error->at, advice_for(error),
                                    "a statement that uses `%s` does not parse: %s", holder->name, error->message);
    }
    return NULL;
}

struct obstacle *hidden_use(struct project *project, const struct group *group)
{
    const GPtrArray *holders = group_holders(project, group);
    struct obstacle *obstacle = group->is_migrated ? NULL : deleted_use(project, holders);
    return obstacle ? obstacle : hidden_escape(project, holders);
}
