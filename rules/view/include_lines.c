/* Where a file includes the support header.
 *
 * The header must follow the OpenCL headers, so it goes after the last #include before the code that needs it, and
 * outside every #if that this code is not in. */
#include "model/path.h"
#include "scan/scan.h"
#include "view/view.h"

#include <string.h>

/* The state of a reading of one file, from its top to a place that needs the header. */
struct include_scan {
    struct project *project;
    const struct directive *anchor; /* to insert after */
    unsigned apis;                  /* the set of enum api that the #includes so far may have brought in */
    bool is_included;               /* an #include of the header is in force, */
    const struct branch *included_in;
    unsigned served; /* and serves these */
    int braces;
    bool is_between_declarations;
};

static bool includes_support(const struct directive *directive)
{
    return directive->kind == DIRECTIVE_INCLUDE && directive->name && g_str_has_suffix(directive->name, SUPPORT_HEADER);
}

static bool ends_guard(const struct directive *directive)
{
    const struct branch *guard = directive->within && directive->within->is_guard ? directive->within : NULL;
    if (directive->kind == DIRECTIVE_PRAGMA)
        return span_is(directive->operands, "once");
    return guard && directive->hash == token_from(guard->code.source, guard->code.begin);
}

/* The branch of the line after a directive. */
static const struct branch *branch_after(const struct directive *directive)
{
    if (!directive)
        return NULL;
    return directive->branch && directive->kind != DIRECTIVE_ENDIF ? directive->branch : directive->within;
}

static void read_directive(struct include_scan *scan, const struct directive *directive)
{
    const struct branch *closed = directive->kind == DIRECTIVE_ENDIF ? directive->branch
                                  : directive->branch                ? directive->branch->earlier
                                                                     : NULL;
    bool is_inclusion = directive->kind == DIRECTIVE_INCLUDE;
    bool is_anchor = closed ? scan->anchor && branch_is_within(branch_after(scan->anchor), closed)
                            : is_inclusion || ends_guard(directive);
    if (is_anchor && scan->braces == 0 && scan->is_between_declarations)
        scan->anchor = directive;
    if (closed && branch_is_within(scan->included_in, closed))
        scan->is_included = false;
    if (includes_support(directive)) {
        scan->is_included = true;
        scan->included_in = directive->within;
        scan->served = scan->apis;
    } else if (is_inclusion && directive->name) {
        scan->apis |= apis_included(scan->project, directive);
    }
}

static void read_code(struct include_scan *scan, const struct token *token)
{
    bool opens_linkage = token_is(token, "{") && token_previous(token) && token_previous(token)->kind == TOKEN_STRING;
    if (token_is(token, "{") && !opens_linkage)
        scan->braces++;
    if (token_is(token, "}") && scan->braces > 0)
        scan->braces--;
    scan->is_between_declarations = opens_linkage || token_is(token, ";") || token_is(token, "}");
}

/* The end of a directive's last line, after any comment that begins on it. */
static struct span directive_end(const struct directive *directive)
{
    size_t count;
    const struct token *last = token_before(directive->span.source, directive->span.end);
    const struct token *end = source_tokens(directive->span.source, &count);
    end += count;
    while (last + 1 < end && last[1].span.begin < span_line(span_finish(last->span)).end)
        last++;
    return span_finish(span_line(span_finish(last->span)));
}

static void insert_include(struct pass *pass, struct finding *finding, struct source *source,
                           const struct directive *anchor, const char *header)
{
    g_autofree char *folder = g_path_get_dirname(source->path), *way = path_relative(folder, header);
    /* In a block of its own, so that a formatter does not sort it before the OpenCL headers. */
    if (!anchor) {
        struct span top = {source, source_start(source), source_start(source)};
        edit_before(finding, top, arena_printf(pass->arena, "#include \"%s\"\n\n", way));
        return;
    }
    struct span end = directive_end(anchor);
    const char *newline = strchr(source->bytes + end.end, '\n');
    bool is_set_off = !newline || strchr("\r\n", newline[1 + strspn(newline + 1, " \t")]);
    edit_after(finding, end, arena_printf(pass->arena, "\n\n#include \"%s\"%s", way, is_set_off ? "" : "\n"));
}

/* Code that names the header's functions already may get them through another header. */
static bool is_included_indirectly(const struct project *project, const struct source *source)
{
    bool is_parsed = false;
    FOR_EACH (const struct unit *, unit, project->hosts) {
        if (!list_has(unit->sources, source))
            continue;
        bool found = false;
        FOR_EACH (const struct inclusion *, inclusion, unit->inclusions)
            found |= g_str_has_suffix(inclusion->written, SUPPORT_HEADER);
        if (!found)
            return false;
        is_parsed = true;
    }
    return is_parsed;
}

void include_support(struct pass *pass, struct finding *finding, const GPtrArray *needs, const char *header,
                     unsigned provided)
{
    struct source *source = ((struct support_need *)needs->pdata[0])->at.source;
    GPtrArray *added = arena_list(pass->arena);
    bool is_indirect = is_included_indirectly(pass->project, source);
    struct include_scan scan = {.project = pass->project, .is_between_declarations = true};
    const struct token *token = token_from(source, 0);
    FOR_EACH (const struct support_need *, need, needs) {
        for (; token && token->span.begin < need->at.begin; token = token_next(token)) {
            if (token->starts_directive && directive_of(token))
                read_directive(&scan, directive_of(token));
            else if (!token->in_directive)
                read_code(&scan, token);
        }
        /* A formatter may have sorted it above the header that brings in OpenCL. */
        bool is_early = api_needed(need) & scan.apis & ~(scan.served | provided);
        if (scan.is_included ? !is_early : !need->is_new && is_indirect)
            continue;
        if (list_add_once(added, scan.anchor ? (const void *)scan.anchor : source))
            insert_include(pass, finding, source, scan.anchor, header);
        scan.is_included = true;
        scan.included_in = branch_after(scan.anchor);
        scan.served = scan.apis;
    }
}

const char *included_support(struct pass *pass, struct source *source)
{
    FOR_EACH (const struct directive *, inclusion, source_inclusions(source)) {
        if (!includes_support(inclusion))
            continue;
        g_autofree char *folder = g_path_get_dirname(source->path);
        const char *beside = arena_adopt(pass->arena, g_canonicalize_filename(inclusion->name, folder), g_free);
        if (overlay_read(pass->project->overlay, beside))
            return beside;
        const char *found = scan_find_include(pass->project, source->path, inclusion->name);
        return found ? found : beside;
    }
    return NULL;
}
