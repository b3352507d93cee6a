/* Ties each embedded text to the host's nodes that hold it. */
#include "kernels/survey.h"

#include <string.h>

static bool spans_overlap(struct span a, struct span b)
{
    return a.source == b.source && a.begin < b.end && b.begin < a.end;
}

static bool holds_kernel(const struct node *node)
{
    return node->kind == NODE_STRING && (strstr(node->text, "kernel void ") || strstr(node->text, "void kernel ") ||
                                         strstr(node->text, "void __kernel "));
}

static bool carries(const struct node *node, const struct candidate *candidate)
{
    bool is_plain = node->place == PLACE_FILE || node->place == PLACE_ARGUMENT;
    struct span place = is_plain ? node->spelling : node->expansion;
    const struct piece *first = &g_array_index(candidate->literal->pieces, struct piece, 0);
    if (node->kind == NODE_LIST)
        return first->style == PIECE_BYTES && node->count > 0 &&
               spans_overlap(node->children[0]->expansion, first->span);
    return spans_overlap(place, candidate->literal->extent) ||
           spans_overlap(node->spelling, candidate->literal->extent);
}

/* A kernel that the compiler sees in a string and the tokens did not show can be parsed, though not edited. */
static void add_orphan(struct kernel_survey *survey, struct node *node, GHashTable *by_home)
{
    g_autoptr(GArray) pieces = g_array_new(FALSE, FALSE, sizeof(struct piece));
    struct piece piece = {.style = PIECE_FIXED, .span = node->expansion, .value = node->text};
    g_array_append_val(pieces, piece);
    struct candidate *orphan = candidate_of_literal(survey, literal_new(survey->arena, node->expansion, NULL, pieces));
    g_ptr_array_add(orphan->text.carriers, node);
    g_ptr_array_add(table_list(survey->arena, by_home, orphan->home), orphan);
}

static void match_node(struct kernel_survey *survey, struct node *node, GHashTable *by_home)
{
    bool is_matched = false;
    const struct source *place =
        node->kind == NODE_LIST && node->count ? node->children[0]->expansion.source : node->expansion.source;
    FOR_EACH (struct candidate *, candidate, g_hash_table_lookup(by_home, place))
        if (carries(node, candidate))
            is_matched |= list_add_once(candidate->text.carriers, node);
    if (is_matched || !holds_kernel(node))
        return;
    FOR_EACH (struct candidate *, candidate, survey->candidates)
        if (candidate->literal && (carries(node, candidate) || strstr(node->text, candidate->literal->bytes)))
            is_matched |= list_add_once(candidate->text.carriers, node) && strstr(candidate->literal->bytes, "kernel");
    if (!is_matched)
        add_orphan(survey, node, by_home);
}

void find_carriers(struct kernel_survey *survey)
{
    g_autoptr(GHashTable) by_home = g_hash_table_new(NULL, NULL);
    FOR_EACH (struct candidate *, candidate, survey->candidates)
        if (candidate->literal)
            g_ptr_array_add(table_list(survey->arena, by_home, candidate->home), candidate);
    FOR_EACH (const struct unit *, unit, survey->project->hosts)
        FOR_EACH (const struct node *, root, unit->roots)
            FOR_EACH_NODE (node, root)
                if (node->kind == NODE_STRING || node->kind == NODE_LIST)
                    match_node(survey, node, by_home);
}
