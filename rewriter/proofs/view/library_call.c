#include "proofs/view/library_call.h"

#include "edit/layout.h"
#include "proofs/view/call_text.h"
#include "proofs/view/repeatable.h"

#include <string.h>

struct extent_spelling {
    struct project *project;
    const struct node *call;
    const GArray *sibling; /* NULL, or the arguments of another call */
    bool is_repeatable;
};

/* The offset that CLM_RANGE gives stands for the one that it was given. */
static const struct node *as_written(const struct node *argument)
{
    bool is_ranged = node_is(argument, NODE_CALL) && argument->symbol && argument->symbol->is_system &&
                     strcmp(argument->symbol->name, "clmFitOffset") == 0;
    return is_ranged ? call_argument_at(argument, 1) : argument;
}

static const char *repeat(struct extent_spelling *spelling, unsigned index)
{
    const struct node *argument = call_argument_at(spelling->call, index);
    struct span own = argument ? spelled_argument(spelling->call, argument) : (struct span){0};
    struct span text = own.source && spelling->sibling ? g_array_index(spelling->sibling, struct span, index) : own;
    if (!text.source || span_has_directive(text))
        return NULL;
    spelling->is_repeatable &= is_repeatable(spelling->project, as_written(argument)) && span_is(text, span_text(own));
    return layout_copy(text);
}

const char *library_extent(struct project *project, const struct node *call, const struct library_operand *operand,
                           const GArray *sibling, bool *may_repeat)
{
    struct extent_spelling spelling = {project, call, sibling, true};
    const unsigned offset = node_position(operand->offset) - 1;
    if (*operand->extent && !repeat(&spelling, offset))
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
                           : g_str_has_prefix(at, "step") ? repeat(&spelling, offset + 1)
                                                          : repeat(&spelling, (unsigned)g_ascii_strtoull(at, NULL, 10));
        if (!part)
            return NULL;
        g_string_append(text, part);
    }
    *may_repeat = spelling.is_repeatable;
    return arena_copy(project->arena, text->str, text->len);
}

static const char *spell_extent(struct project *project, const struct node *call, const struct library_operand *operand,
                                const GArray *sibling)
{
    bool may_repeat = false;
    const char *extent = library_extent(project, call, operand, sibling, &may_repeat);
    return may_repeat ? extent : NULL;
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
