/* The signature is quoted from the kernel's text, and the rules' edits are made in the quotation. Where a macro puts
 * the signature together, there is nothing to quote, and the parameters' names stand for it. */
#include "report/signature.h"

#include "model/token.h"

static const char *on_one_line(struct arena *arena, const char *bytes, size_t size)
{
    struct source *source = source_new(arena, "signature", "signature", bytes, size);
    g_autoptr(GString) line = g_string_new("");
    const struct token *previous = NULL;
    FOR_EACH_TOKEN (token, source) {
        if (previous && previous->span.end < token->span.begin && !token_is(previous, "(") && !token_is(token, ")"))
            g_string_append_c(line, ' ');
        g_string_append(line, span_text(token->span));
        previous = token;
    }
    return printable(arena, line->str);
}

/* A file's edits lead back to their findings, whose own edits are still in terms of the kernel's text. */
static GPtrArray *edits_within(const struct outcome *outcome, struct span span)
{
    GPtrArray *edits = arena_list(outcome->arena);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    FOR_EACH (const struct file_change *, change, outcome->migration->changes)
        FOR_EACH (const struct edit *, made, change->edits) {
            if (!made->finding || !g_hash_table_add(seen, made->finding))
                continue;
            FOR_EACH (struct edit *, edit, made->finding->edits)
                if (span_contains(span, edit->span) && edit->span.begin > span.begin && edit->span.begin < span.end)
                    g_ptr_array_add(edits, edit);
        }
    edits_settle(edits, arena_list(outcome->arena));
    return edits;
}

static struct signatures from_names(const struct outcome *outcome, const struct kernel *kernel)
{
    g_autoptr(GString) names = g_string_new("");
    g_autoptr(GString) added = g_string_new("");
    FOR_EACH (const struct kernel_parameter *, parameter, kernel->parameters)
        g_string_append_printf(names, "%s%s", names->len ? ", " : "", parameter->name);
    FOR_EACH (const struct offset *, offset, outcome->migration->plan->offsets)
        if (offset->is_new && offset->parameter->kernel == kernel)
            g_string_append_printf(added, ", %s_offset", offset->parameter->name);
    return (struct signatures){arena_printf(outcome->arena, "%s(%s)", kernel->name, names->str),
                               arena_printf(outcome->arena, "%s(%s%s)", kernel->name, names->str, added->str)};
}

struct signatures kernel_signatures(const struct outcome *outcome, const struct kernel *kernel)
{
    const struct token *name = kernel->at.source ? token_from(kernel->at.source, kernel->at.begin) : NULL;
    const struct token *open = name && token_is(name, kernel->name) ? token_next(name) : NULL;
    const struct token *close = token_is(open, "(") ? token_partner(open) : NULL;
    if (!close)
        return from_names(outcome, kernel);
    struct span span = span_join(name->span, close->span);
    GPtrArray *edits = edits_within(outcome, span);
    if (!edits->len)
        return from_names(outcome, kernel);
    g_autoptr(GString) after = edits_splice(span.source, edits);
    return (struct signatures){
        on_one_line(outcome->arena, span.source->bytes + span.begin, span.end - span.begin),
        on_one_line(outcome->arena, after->str + span.begin,
                    change_shift(&(struct file_change){.before = span.source, .edits = edits}, span.end) - span.begin)};
}
