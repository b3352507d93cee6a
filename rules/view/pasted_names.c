/* Calls whose names a macro pastes together, as in `clRetain##Name`. A pasted token is scanned again, so the name is
 * defined as its twin for the lines of that one invocation. */
#include "edit/layout.h"
#include "proofs/view/api_access.h"
#include "view/view.h"

#include <string.h>

/* A loader pastes names too, to declare and assign its pointers. */
static bool starts_pasted_use(const struct macro *macro, const struct token *token)
{
    const struct token *before = token->span.begin > macro->body.begin ? token_previous(token) : NULL;
    return token_is(token_next(token), "##") && g_str_has_prefix(token_name(token), "cl") &&
           !token_is_any(token_next(token_next(token_next(token))), "= ##") && !token_is_any(before, "* . -> ##") &&
           (!before || before->kind != TOKEN_WORD || token_is_any(before, "return else do"));
}

/* The first halves (char *) of the names that a program's macros paste: "cl", "clRetain". */
static const GPtrArray *pasted_prefixes(struct project *project, const struct program *program)
{
    static const char QUESTION;
    GPtrArray *prefixes = *project_memo(project, (struct memo_key){.question = &QUESTION, .first = program});
    if (prefixes)
        return prefixes;
    prefixes = arena_list(project->arena);
    FOR_EACH (struct source *, source, program_files(project, program))
        FOR_EACH (const struct macro *, macro, source_macros(source))
            FOR_EACH_TOKEN_IN (token, macro->body)
                if (starts_pasted_use(macro, token))
                    list_add_once(prefixes, (void *)token_name(token));
    return *project_memo(project, (struct memo_key){.question = &QUESTION, .first = program}) = prefixes;
}

static const char *twin_named(struct project *project, const char *function)
{
    g_autofree char *twin = g_strconcat("clm", function + strlen("cl"), NULL);
    const struct known_call *row = known_call_named(function);
    bool creates =
        row && (row->kind == CALL_CREATE_SLICE || row->kind == CALL_CREATE_KERNEL || row->kind == CALL_CREATE_KERNELS);
    return row && !creates ? support_section_named(project, twin) : NULL;
}

GPtrArray *functions_pasted_from(struct project *project, const struct program *program, const struct token *word)
{
    GPtrArray *functions = NULL;
    bool is_argument =
        word->kind == TOKEN_WORD && token_is_any(token_previous(word), "( ,") && token_is_any(token_next(word), ", )");
    FOR_EACH (const char *, prefix, is_argument ? pasted_prefixes(project, program) : NULL) {
        g_autofree char *function = g_strconcat(prefix, token_name(word), NULL);
        if (twin_named(project, function))
            g_ptr_array_add(functions = functions ? functions : arena_list(project->arena),
                            (void *)g_intern_string(function));
    }
    return functions;
}

/* A loader that another build includes may have the name as a macro, which #undef would take away. */
static bool may_include_loader(const struct unit *unit)
{
    FOR_EACH (struct source *, source, unit->sources) {
        FOR_EACH (const struct directive *, inclusion, source_inclusions(source)) {
            g_autofree char *name = g_path_get_basename(inclusion->name);
            if (unit_skips(unit, inclusion->span) && strcasestr(name, "cl") && !g_str_has_prefix(name, "cl_") &&
                !name_is_any(name, "cl.h opencl.h cl.hpp cl2.hpp opencl.hpp"))
                return true;
        }
    }
    return false;
}

/* The whole lines of an invocation; no place if a directive cannot stand before and after them. */
static struct span lines_around(const struct node *use)
{
    struct source *source = use->expansion.source;
    struct span lines = span_join(span_line(span_start(use->expansion)), span_line(span_finish(use->expansion)));
    const struct token *first = token_from(source, lines.begin), *last = token_before(source, lines.end);
    const char *rest = last ? span_text((struct span){source, last->span.end, lines.end}) : "";
    const char *comment = g_strrstr(rest, "/*");
    if (!first || !last || first->span.begin < lines.begin || !layout_starts_line(first->span) ||
        (token_next(last) && token_next(last)->span.begin < lines.end) || first->in_directive ||
        span_has_directive(lines) || strchr(rest, '\\') || (comment && !strstr(comment, "*/")))
        return (struct span){0};
    FOR_EACH (const struct macro_use *, macro, use->unit->macro_uses)
        if (macro->invocation.source == source && macro->invocation.begin < lines.end &&
            macro->invocation.end > lines.begin && !span_contains(lines, macro->invocation))
            return (struct span){0};
    return lines;
}

static gint by_name(gconstpointer a, gconstpointer b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

/* Also those that the invocation may paste in a build or a template that was not parsed. */
static GPtrArray *functions_on(struct project *project, const struct program *program, struct span lines)
{
    GPtrArray *functions = arena_list(project->arena);
    FOR_EACH_TOKEN_IN (token, lines)
        list_merge(functions, functions_pasted_from(project, program, token));
    g_ptr_array_sort(functions, by_name);
    return functions;
}

bool name_is_pasted(const struct node *use)
{
    return use->symbol && use->symbol->is_system && !use->symbol->is_method &&
           known_call_named(use->symbol->qualified) && !(use->name.source && span_is(use->name, use->symbol->name));
}

bool redirect_pasted(struct pass *pass, const struct program *program, const struct node *use)
{
    struct project *project = pass->project;
    const struct span lines = name_is_pasted(use) ? lines_around(use) : (struct span){0};
    const GPtrArray *functions = lines.source ? functions_on(project, program, lines) : NULL;
    if (!functions || !list_has(functions, use->symbol->name) || may_include_loader(use->unit))
        return false;
    const char *before = "", *after = "";
    FOR_EACH (const char *, function, functions) {
        const char *twin = twin_named(project, function);
        if (span_has_word(lines, function) || program_defines(project, program, function) ||
            program_defines(project, program, twin))
            return false;
        if (is_redirected_at(lines, function))
            continue;
        before = arena_printf(pass->arena, "%s#define %s %s\n", before, function, twin);
        after = arena_printf(pass->arena, "%s\n#undef %s", after, function);
    }
    const char *message = arena_printf(pass->arena, "the pasted name %s may be given a view; it must be %s",
                                       use->symbol->name, twin_named(project, use->symbol->name));
    struct finding *finding = report_call(pass, program, use->expansion, message);
    edit_wrap(finding, lines, before, after);
    return *before != '\0';
}
