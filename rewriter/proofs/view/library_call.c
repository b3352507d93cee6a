#include "proofs/view/library_call.h"

#include "edit/layout.h"
#include "proofs/view/call_text.h"
#include "proofs/view/repeatable.h"

#include <string.h>

/* `sibling` is NULL, or the arguments of another call. */
static const char *repeat(struct project *project, const struct node *call, unsigned index, const GArray *sibling)
{
    const struct node *argument = call_argument_at(call, index);
    struct span text = argument ? spelled_argument(call, argument) : (struct span){0};
    if (!text.source || span_has_directive(text) || !is_repeatable(project, argument) ||
        (sibling && !span_is(g_array_index(sibling, struct span, index), span_text(text))))
        return NULL;
    return layout_copy(text);
}

static const char *spell_extent(struct project *project, const struct node *call, const struct library_operand *operand,
                                const GArray *sibling)
{
    const unsigned offset = node_position(operand->offset) - 1;
    if (*operand->extent && !repeat(project, call, offset, sibling))
        return NULL;
    g_autoptr(GString) text = g_string_new(NULL);
    for (const char *at = operand->extent; *at; at += strspn(at, G_CSET_a_2_z G_CSET_DIGITS)) {
        size_t plain = strcspn(at, "$");
        g_string_append_len(text, at, (gssize)plain);
        if (!at[plain])
            break;
        at += plain + 1;
        const struct type *step = call_parameter_type(call, offset + 1);
        const char *part = g_str_has_prefix(at, "vector") ? (step && step->is_signed ? "clmSignedVector" : "clmVector")
                           : g_str_has_prefix(at, "step")
                               ? repeat(project, call, offset + 1, sibling)
                               : repeat(project, call, (unsigned)g_ascii_strtoull(at, NULL, 10), sibling);
        if (!part)
            return NULL;
        g_string_append(text, part);
    }
    return arena_copy(project->arena, text->str, text->len);
}

bool library_takes_view(struct project *project, const struct node *call, const struct node *buffer,
                        struct library_call *found)
{
    if (!library_operand(project, call, buffer, &found->operand) || !is_repeatable(project, buffer))
        return false;
    found->buffer = spelled_argument(call, buffer);
    found->offset = spelled_argument(call, found->operand.offset);
    if (!found->buffer.source || !found->offset.source)
        return false;
    found->extent = spell_extent(project, call, &found->operand, NULL);
    return found->extent && !(*found->extent && span_has_directive(span_join(found->buffer, found->offset)));
}

const char *library_extent_in_sibling(struct project *project, const struct node *call,
                                      const struct library_call *parsed, const GArray *arguments)
{
    return spell_extent(project, call, &parsed->operand, arguments);
}
