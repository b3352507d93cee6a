/* Runs the questions, and keeps their answers. */
#include "facts/link/link.h"
#include "proofs/ordering/ordering.h"

/* A helper with more chains of callers than this is judged, for the rest, without its callers. */
enum { MAX_CONTEXTS = 96 };

struct hazard *add_hazard(struct ordering *ordering, enum hazard_kind kind, struct moment cause, struct moment effect)
{
    struct hazard *hazard = ARENA_NEW(ordering->arena, struct hazard);
    *hazard = (struct hazard){.kind = kind, .cause = cause, .effect = effect, .is_certain = true};
    g_ptr_array_add(ordering->hazards, hazard);
    return hazard;
}

/* A walk that came out of one entry of a table would go on into all the others. */
static bool is_dispatched(struct ordering *ordering, const GPtrArray *callers)
{
    FOR_EACH (struct occurrence *, caller, callers)
        if (!is_dispatch(flow_callees(ordering->project, caller->frame, caller->node)))
            return false;
    return !ordering->family;
}

static void ask(struct ordering *ordering, struct moment start, question_function *question, int *contexts)
{
    const GPtrArray *callers = callers_of(ordering, activation_outermost(start.activation)->frame);
    int count = callers ? (int)callers->len : 0;
    bool is_final =
        !count || count > *contexts || start.activation->depth >= MAX_CALLERS_DEEP || is_dispatched(ordering, callers);
    unsigned before = ordering->hazards->len;
    if (!question(ordering, start, is_final) || is_final)
        return;

    g_ptr_array_set_size(ordering->hazards, (int)before);
    *contexts -= count;
    FOR_EACH (struct occurrence *, caller, callers) {
        struct moment extended = {activation_called_from(ordering, start.activation, *caller), start.node};
        if (extended.activation)
            ask(ordering, extended, question, contexts);
    }
}

void ask_in_each_context(struct ordering *ordering, struct node *node, question_function *question)
{
    int contexts = MAX_CONTEXTS;
    if (!node_function(node) || !node_is_evaluated(node))
        return;
    FOR_EACH (struct frame *, frame, flow_frames(ordering->project, node))
        ask(ordering, (struct moment){activation_of(ordering, frame), node}, question, &contexts);
}

void analyse_ordering(struct project *project)
{
    struct ordering *ordering = project->ordering = ARENA_NEW(project->arena, struct ordering);
    ordering->project = project;
    ordering->arena = project->arena;
    ordering->families = arena_list(project->arena);
    ordering->hazards = arena_list(project->arena);
    FOR_EACH (struct node *, call, link_known_calls(project)) {
        enum call_kind kind = call_kind(call);
        ordering->has_mappings |= kind == CALL_MAP || kind == CALL_MAP_IMAGE || kind == CALL_UNMAP ||
                                  kind == CALL_SVM_ALLOCATE || kind == CALL_SVM_MAP || kind == CALL_SVM_UNMAP;
    }
    if (!ordering->has_mappings)
        return;
    find_unmap_hazards(ordering);
    find_map_hazards(ordering);
    find_svm_hazards(ordering);
}

const GPtrArray *hazards_of(const struct project *project, enum hazard_kind kind)
{
    GPtrArray *hazards = arena_list(project->arena);
    FOR_EACH (struct hazard *, hazard, project->ordering->hazards)
        if (hazard->kind == kind)
            g_ptr_array_add(hazards, hazard);
    return hazards;
}
