/* Gives a library that takes offsets the parent of a view, and adds the view's offset to the one that it is given. */
#include "edit/layout.h"
#include "proofs/view/library_call.h"
#include "view/view.h"

struct library_edits {
    struct pass *pass;
    struct finding *finding;
    GHashTable *units;   /* the unit that each buffer's text has been given */
    GPtrArray *siblings; /* struct span: the buffers of calls in inactive branches */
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

static void pass_offset(struct library_edits *edits, const struct library_call *call)
{
    struct span buffer = call->buffer, offset = call->offset;
    const struct node *sum = call->operand.offset;
    const char *unit = call->operand.unit_text;
    struct arena *arena = edits->pass->arena;
    const char *earlier = g_hash_table_lookup(edits->units, &buffer);
    if (earlier && g_strcmp0(earlier, unit) != 0)
        cannot_spell(edits->finding, buffer, "one call to the library serves elements of several sizes", NULL);
    if (earlier)
        return;
    struct span *key = ARENA_NEW(arena, struct span);
    *key = buffer;
    g_hash_table_insert(edits->units, key, (void *)unit);
    if (*call->extent) {
        edit_wrap(edits->finding, span_join(buffer, offset), "CLM_RANGE(",
                  arena_printf(arena, ", %s, %s)", unit, call->extent));
        return;
    }
    bool is_loose =
        sum->place == PLACE_NONE || sum->kind == NODE_CHOICE || (sum->kind == NODE_BINARY && sum->op > OP_REMAINDER);
    const char *start = arena_printf(arena, "clmOffset(%s, %s)", layout_copy(buffer), unit);
    edit_wrap(edits->finding, buffer, "clmBase(", arena_printf(arena, ", %s)", unit));
    if (span_is(offset, "0"))
        edit_replace(edits->finding, offset, start);
    else if (is_loose || needs_parentheses(offset))
        edit_wrap(edits->finding, offset, arena_printf(arena, "%s + (", start), ")");
    else
        edit_before(edits->finding, offset, arena_printf(arena, "%s + ", start));
}

static bool has_range(struct span buffer)
{
    return token_is(token_previous(token_before(buffer.source, buffer.begin)), "CLM_RANGE");
}

/* A switch of the build often chooses the precision: the same call stands in an inactive branch under another name. */
static void serve_siblings(struct library_edits *edits, const struct use *use, const struct library_call *parsed)
{
    unsigned index = 0, count = call_argument_count(use->call);
    while (!node_within(use->argument, call_argument_at(use->call, index)))
        index++;
    FOR_EACH (const struct span *, skipped, use->call->unit->skipped) {
        if (skipped->source != parsed->buffer.source)
            continue;
        FOR_EACH_TOKEN_IN (name, *skipped) {
            uint32_t unit =
                token_is(token_next(name), "(") ? library_unit_in_sibling(use->call, index, span_text(name->span)) : 0;
            g_autoptr(GArray) arguments = unit && token_is_called(name) ? spelled_arguments(name) : NULL;
            if (!arguments || arguments->len != count ||
                !span_is(g_array_index(arguments, struct span, index), span_text(parsed->buffer)) ||
                has_range(g_array_index(arguments, struct span, index)))
                continue;
            struct library_call sibling = {
                parsed->operand, g_array_index(arguments, struct span, index),
                g_array_index(arguments, struct span, index + 1),
                library_extent_in_sibling(edits->pass->project, use->call, parsed, arguments)};
            sibling.operand.unit_text = arena_printf(edits->pass->arena, "%u", unit);
            struct span *buffer = ARENA_NEW(edits->pass->arena, struct span);
            *buffer = sibling.buffer;
            g_ptr_array_add(edits->siblings, buffer);
            if (sibling.extent)
                pass_offset(edits, &sibling);
        }
    }
}

void give_offsets_to_libraries(struct pass *pass, const struct group *group, struct finding *finding)
{
    struct library_edits edits = {pass, finding, span_table(pass->arena), arena_list(pass->arena)};
    struct library_call call;
    FOR_EACH (const struct use *, use, group->uses) {
        if (!use->known && library_takes_view(pass->project, use->call, use->argument, &call)) {
            pass_offset(&edits, &call);
            serve_siblings(&edits, use, &call);
        }
    }
    FOR_EACH (const struct span *, buffer, edits.siblings)
        if (!g_hash_table_contains(edits.units, buffer))
            cannot_spell(finding, *buffer, "this call to the library is not parsed, and is like none that is",
                         "give the -D and -I options that the code around it needs");
}
