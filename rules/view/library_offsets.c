/* Gives a library that takes offsets the parent of a view, and adds the view's offset to the one that it is given. */
#include "edit/layout.h"
#include "facts/flow/libraries.h"
#include "proofs/view/repeatable.h"
#include "view/view.h"

struct library_edits {
    struct pass *pass;
    struct finding *finding;
    GHashTable *units; /* the unit that each buffer's text has been given */
};

/* Whether the text could bind more loosely than a sum. In a macro's body any word may stand for more. */
static bool needs_parentheses(struct span offset)
{
    FOR_EACH_TOKEN_IN (token, offset) {
        bool is_operator = token->kind == TOKEN_PUNCTUATION && !token_is_any(token, "+ - * / % . -> :: ( ) [ ] ,");
        if (token->in_directive || is_operator)
            return true;
    }
    return false;
}

static void pass_offset(struct library_edits *edits, struct span buffer, struct span offset, const char *unit,
                        bool is_loose)
{
    struct arena *arena = edits->pass->arena;
    const char *earlier = g_hash_table_lookup(edits->units, &buffer);
    if (earlier && g_strcmp0(earlier, unit) != 0)
        cannot_spell(edits->finding, buffer, "one call to the library serves elements of several sizes", NULL);
    if (earlier)
        return;
    struct span *key = ARENA_NEW(arena, struct span);
    *key = buffer;
    g_hash_table_insert(edits->units, key, (void *)unit);
    const char *start = arena_printf(arena, "clmOffset(%s, %s)", layout_copy(buffer), unit);
    edit_wrap(edits->finding, buffer, "clmBase(", arena_printf(arena, ", %s)", unit));
    if (span_is(offset, "0"))
        edit_replace(edits->finding, offset, start);
    else if (is_loose || needs_parentheses(offset))
        edit_wrap(edits->finding, offset, arena_printf(arena, "%s + (", start), ")");
    else
        edit_before(edits->finding, offset, arena_printf(arena, "%s + ", start));
}

/* A switch of the build often chooses the precision: the same call stands in an inactive branch under another name. */
static void serve_siblings(struct library_edits *edits, const struct use *use, struct span buffer, bool is_loose)
{
    unsigned index = 0, count = call_argument_count(use->call);
    while (!node_within(use->argument, call_argument_at(use->call, index)))
        index++;
    FOR_EACH (const struct span *, skipped, use->call->unit->skipped) {
        if (skipped->source != buffer.source)
            continue;
        FOR_EACH_TOKEN_IN (name, *skipped) {
            uint32_t unit =
                token_is(token_next(name), "(") ? library_unit_in_sibling(use->call, index, span_text(name->span)) : 0;
            g_autoptr(GArray) arguments = unit && token_is_called(name) ? token_arguments(token_next(name)) : NULL;
            if (arguments && arguments->len == count &&
                span_is(g_array_index(arguments, struct span, index), span_text(buffer)))
                pass_offset(edits, g_array_index(arguments, struct span, index),
                            g_array_index(arguments, struct span, index + 1),
                            arena_printf(edits->pass->arena, "%u", unit), is_loose);
        }
    }
}

static const char *serve_use(struct library_edits *edits, const struct use *use)
{
    struct library_operand operand;
    if (!library_operand(edits->pass->project, use->call, use->argument, &operand))
        return "the library takes no offset for this buffer";
    struct span buffer = spelled_argument(use->call, use->argument),
                offset = spelled_argument(use->call, operand.offset);
    if (!buffer.source || !offset.source)
        return "the library's buffer and offset are not both written out in the call";
    if (!is_repeatable(edits->pass->project, use->argument))
        return "the buffer would be named twice in the call to the library, and it has side effects";
    bool is_loose = operand.offset->place == PLACE_NONE || operand.offset->kind == NODE_CHOICE ||
                    (operand.offset->kind == NODE_BINARY && operand.offset->op > OP_REMAINDER);
    pass_offset(edits, buffer, offset, operand.unit_text, is_loose);
    serve_siblings(edits, use, buffer, is_loose);
    return NULL;
}

void give_offsets_to_libraries(struct pass *pass, const struct group *group, struct finding *finding)
{
    struct library_edits edits = {pass, finding, span_table(pass->arena)};
    FOR_EACH (const struct use *, use, group->uses) {
        const char *failure = use->known ? NULL : serve_use(&edits, use);
        if (failure)
            cannot_spell(finding, node_place(use->argument), failure,
                         "pass the buffer and its offset as plain variables");
    }
}
