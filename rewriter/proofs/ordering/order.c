/* Runs the questions, and keeps their answers. */
#include "facts/link/link.h"
#include "proofs/ordering/ordering.h"

/* A helper with more chains of callers than this is judged, for the rest, without its callers. */
enum { MAX_CONTEXTS = 96 };

struct hazard *add_hazard(struct project *project, enum hazard_kind kind, struct moment cause, struct moment effect)
{
    struct hazard *hazard = ARENA_NEW(project->arena, struct hazard);
    *hazard = (struct hazard){.kind = kind, .cause = cause, .effect = effect, .is_certain = true};
    g_ptr_array_add(project->ordering->hazards, hazard);
    return hazard;
}

/* A walk that came out of one entry of a table would go on into all the others. */
static bool is_dispatched(struct project *project, const GPtrArray *callers)
{
    FOR_EACH (struct occurrence *, caller, callers)
        if (!is_dispatch(flow_callees(project, caller->frame, caller->node)))
            return false;
    return !project->ordering->family;
}

static void ask(struct project *project, struct moment start, question_function *question, int *contexts)
{
    const GPtrArray *callers = callers_of(project, activation_outermost(start.activation)->frame);
    int count = callers ? (int)callers->len : 0;
    bool is_final =
        !count || count > *contexts || start.activation->depth >= MAX_CALLERS_DEEP || is_dispatched(project, callers);
    unsigned before = project->ordering->hazards->len;
    if (!question(project, start, is_final) || is_final)
        return;

    g_ptr_array_set_size(project->ordering->hazards, (int)before);
    *contexts -= count;
    FOR_EACH (struct occurrence *, caller, callers) {
        struct moment extended = {activation_called_from(project, start.activation, *caller), start.node};
        if (extended.activation)
            ask(project, extended, question, contexts);
    }
}

void ask_in_each_context(struct project *project, struct node *node, question_function *question)
{
    int contexts = MAX_CONTEXTS;
    if (!node_function(node) || !node_is_evaluated(node))
        return;
    FOR_EACH (struct frame *, frame, flow_frames(project, node))
        ask(project, (struct moment){activation_of(project, frame), node}, question, &contexts);
}

void analyse_ordering(struct project *project)
{
    project->ordering = ARENA_NEW(project->arena, struct ordering);
    project->ordering->families = arena_list(project->arena);
    project->ordering->hazards = arena_list(project->arena);
    FOR_EACH (struct node *, call, link_known_calls(project)) {
        enum call_kind kind = call_kind(call);
        project->ordering->has_mappings |= kind == CALL_MAP || kind == CALL_MAP_IMAGE || kind == CALL_UNMAP ||
                                           kind == CALL_SVM_ALLOCATE || kind == CALL_SVM_MAP || kind == CALL_SVM_UNMAP;
    }
    if (!project->ordering->has_mappings)
        return;
    find_unmap_hazards(project);
    find_map_hazards(project);
    find_svm_hazards(project);
}

const GPtrArray *hazards_of(const struct project *project, enum hazard_kind kind)
{
    GPtrArray *hazards = arena_list(project->arena);
    FOR_EACH (struct hazard *, hazard, project->ordering->hazards)
        if (hazard->kind == kind)
            g_ptr_array_add(hazards, hazard);
    return hazards;
}
