#include "edit/continuation.h"

#include "model/token.h"

#include <string.h>

/* Whether an offset lies between two tokens of one directive, or inside one. An insertion at its very end may be a
 * line of its own, so it is left as it is. */
static bool is_inside_directive(struct source *source, struct span span)
{
    const struct token *next = token_from(source, span.begin);
    return next && next->in_directive && !next->starts_directive;
}

static const char *with_backslashes(struct arena *arena, const char *text)
{
    g_autoptr(GString) result = g_string_new(NULL);
    for (const char *at = text; *at; at++) {
        if (*at == '\n' && !g_str_has_suffix(result->str, "\\") && !g_str_has_suffix(result->str, "\\\r"))
            g_string_append(result, " \\");
        g_string_append_c(result, *at);
    }
    return arena_copy(arena, result->str, result->len);
}

void edits_continue_macros(struct arena *arena, struct source *source, GPtrArray *edits)
{
    for (unsigned i = 0; i < edits->len; i++) {
        const struct edit *edit = edits->pdata[i];
        if (!strchr(edit->text, '\n') || !is_inside_directive(source, edit->span))
            continue;
        struct edit *continued = ARENA_NEW(arena, struct edit);
        *continued = *edit;
        continued->text = with_backslashes(arena, edit->text);
        edits->pdata[i] = continued;
    }
}
