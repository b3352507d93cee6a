/* Where a file includes the support header.
 *
 * The header must follow the OpenCL headers, so it goes after the last #include before the code that needs it, and
 * outside every #if that this code is not in. */
#include "model/path.h"
#include "scan/scan.h"
#include "view/view.h"

#include <string.h>

/* The state of a reading of one file, from its top to a place that needs the header. */
struct reading {
    const struct token *anchor; /* the `#` of the directive to insert after */
    int anchor_depth;           /* of #if; it may be too deep until the next #endif */
    int included_depth;         /* that of an #include of the header that is still in force, or -1 */
    int depth, braces;
    bool is_between_declarations;
};

static bool is_directive(const struct token *hash, const char *name)
{
    return token_is(token_next(hash), name);
}

static bool includes_support(const struct token *token)
{
    const char *name = included_name(token);
    return name && g_str_has_suffix(name, SUPPORT_HEADER);
}

static bool ends_guard(const struct token *hash)
{
    const struct token *first = token_from(hash->span.source, 0);
    if (is_directive(hash, "pragma"))
        return token_is(token_next(token_next(hash)), "once");
    return is_directive(hash, "define") && is_directive(first, "ifndef") &&
           token_next(token_next(token_next(first))) == hash;
}

static void leave_branch(struct reading *reading, const struct token *hash)
{
    if (reading->included_depth >= reading->depth)
        reading->included_depth = -1;
    bool is_end = is_directive(hash, "endif");
    if (reading->anchor && reading->anchor_depth >= reading->depth && reading->braces == 0 &&
        reading->is_between_declarations) {
        reading->anchor = hash;
        reading->anchor_depth = reading->depth - is_end;
    }
    reading->depth -= is_end;
}

static void read_directive(struct reading *reading, const struct token *hash)
{
    const char *name = included_name(hash), *word = token_next(hash) ? span_text(token_next(hash)->span) : "";
    if (g_str_has_prefix(word, "if")) {
        reading->depth++;
    } else if (g_str_has_prefix(word, "el") || strcmp(word, "endif") == 0) {
        leave_branch(reading, hash);
    } else if ((name || ends_guard(hash)) && reading->braces == 0 && reading->is_between_declarations) {
        reading->anchor = hash;
        reading->anchor_depth = reading->depth;
        /* Before an OpenCL header, the support header is empty. */
        if (name && strstr(name, "CL/"))
            reading->included_depth = -1;
    }
    if (includes_support(hash))
        reading->included_depth = reading->depth;
}

static void read_code(struct reading *reading, const struct token *token)
{
    bool opens_linkage = token_is(token, "{") && token_previous(token) && token_previous(token)->kind == TOKEN_STRING;
    if (token_is(token, "{") && !opens_linkage)
        reading->braces++;
    if (token_is(token, "}") && reading->braces > 0)
        reading->braces--;
    reading->is_between_declarations = opens_linkage || token_is(token, ";") || token_is(token, "}");
}

/* The end of a directive's last line, after any comment that begins on it. */
static struct span directive_end(const struct token *hash)
{
    size_t count;
    const struct token *last = hash, *end = source_tokens(hash->span.source, &count);
    end += count;
    while (last + 1 < end && !last[1].starts_directive &&
           (last[1].in_directive || last[1].span.begin < span_line(span_finish(last->span)).end))
        last++;
    return span_finish(span_line(span_finish(last->span)));
}

static void insert_include(struct pass *pass, struct finding *finding, struct source *source,
                           const struct token *anchor, const char *header)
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

void include_support(struct pass *pass, struct finding *finding, struct source *source, const char *header)
{
    GPtrArray *added = arena_list(pass->arena);
    bool is_indirect = is_included_indirectly(pass->project, source);
    struct reading reading = {.included_depth = -1, .is_between_declarations = true};
    const struct token *token = token_from(source, 0);
    FOR_EACH (const struct need *, need, needs_of(pass, source)) {
        for (; token && token->span.begin < need->at.begin; token = token_next(token)) {
            if (token->starts_directive)
                read_directive(&reading, token);
            else if (!token->in_directive)
                read_code(&reading, token);
        }
        if (reading.included_depth >= 0 || (!need->is_new && is_indirect))
            continue;
        if (list_add_once(added, reading.anchor ? (const void *)reading.anchor : source))
            insert_include(pass, finding, source, reading.anchor, header);
        reading.included_depth = reading.anchor ? reading.anchor_depth : 0;
    }
}

const char *included_support(struct pass *pass, struct source *source)
{
    if (!strstr(source->bytes, SUPPORT_HEADER))
        return NULL;
    FOR_EACH_TOKEN (token, source) {
        if (!includes_support(token))
            continue;
        g_autofree char *folder = g_path_get_dirname(source->path);
        const char *beside = arena_adopt(pass->arena, g_canonicalize_filename(included_name(token), folder), g_free);
        if (overlay_read(pass->project->overlay, beside))
            return beside;
        const char *found = scan_find_include(pass->project, source->path, included_name(token));
        return found ? found : beside;
    }
    return NULL;
}
