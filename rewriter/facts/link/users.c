/* Decides what code outside the project may call. That a `main` reaches a file does not settle it, since a library's
 * tests and examples have one too. */
#include "facts/link/symbols.h"
#include "model/path.h"
#include "model/token.h"
#include "scan/scan.h"

#include <string.h>

bool declaration_has(struct source *source, const char *name, bool (*is_mark)(const struct token *))
{
    for (const struct token *word = word_from(source, 0, name); word; word = word_from(source, word->span.end, name))
        for (int is_forward = 0; is_forward <= 1; is_forward++)
            for (const struct token *token = word; token && !token_is_any(token, "; { }");
                 token = is_forward ? token_next(token) : token_previous(token))
                if (token != word && is_mark(token))
                    return true;
    return false;
}

/* A program owns the files beside and below its `main`, and those that its builds put in no library. A test does not
 * own what it tests. */
static bool is_owned_by(const struct node *main, const struct source *file, bool is_placed)
{
    g_autofree char *folder = g_path_get_dirname(file->path), *way = path_relative(folder, main->unit->source->path);
    g_autofree char *home = g_path_get_dirname(main->unit->source->path);
    return !strcasestr(way, "test") && (is_placed || path_is_within(home, file->path));
}

/* A header is not built by itself, and its folder says nothing. */
static bool may_be_shipped(struct project *project, const struct unit *unit, const struct source *file)
{
    enum verdict is_library = scan_builds_as_library(project, file->path);
    FOR_EACH (const struct program *, program, is_library == VERDICT_YES ? NULL : unit->programs)
        if (program->main && is_owned_by(program->main, file, is_library == VERDICT_NO || file != unit->source))
            return false;
    return true;
}

void mark_shipped_units(struct project *project)
{
    FOR_EACH (struct unit *, unit, project->hosts)
        unit->is_shipped =
            !g_hash_table_contains(project->link->mains, unit) && may_be_shipped(project, unit, unit->source);
}

bool unit_is_shipped(const struct unit *unit)
{
    return unit_base(unit)->is_shipped;
}

bool unit_is_in_library(const struct unit *unit)
{
    FOR_EACH (const struct program *, program, unit->programs)
        if (!program->main)
            return true;
    return unit_is_shipped(unit);
}

static bool says_export(const struct token *token)
{
    if (token->kind == TOKEN_STRING)
        return token_is(token_previous(token), "extern");
    const char *word = token->kind == TOKEN_WORD && !token->in_directive ? token_name(token) : "";
    return name_is_any(word, "dllexport visibility") || strstr(word, "EXPORT") || g_str_has_suffix(word, "_PUBLIC") ||
           g_str_has_suffix(word, "_API");
}

bool function_is_in_shipped_header(struct project *project, const struct node *function)
{
    static const char question;
    const struct unit *unit = unit_base(function->unit);
    const struct source *file = function->expansion.source;
    if (!file || file == unit->source || unit->language == LANGUAGE_OPENCL)
        return false;
    void **slot = project_memo(project, (struct memo_key){&question, unit, file, 0});
    *slot = *slot ? *slot : GINT_TO_POINTER(1 + (unit->is_shipped || may_be_shipped(project, unit, file)));
    return *slot == GINT_TO_POINTER(2);
}

static bool judge_users(struct project *project, const struct node *function)
{
    const struct unit *unit = unit_base(function->unit);
    const struct symbol *symbol = function->symbol;
    if (symbol->is_instance)
        return false;
    if (function_is_in_shipped_header(project, function))
        return true;
    FOR_EACH (struct source *, source, symbol->key ? function->unit->sources : NULL)
        if ((unit->is_shipped && source != unit->source && word_from(source, 0, symbol->name)) ||
            (!symbol->is_method && declaration_has(source, symbol->name, says_export)))
            return true;
    return false;
}

bool function_may_have_users(struct project *project, const struct node *function)
{
    static const char question;
    void **slot = project_memo(project, (struct memo_key){&question, function, NULL, 0});
    *slot = *slot ? *slot : GINT_TO_POINTER(1 + judge_users(project, function));
    return *slot == GINT_TO_POINTER(2);
}
