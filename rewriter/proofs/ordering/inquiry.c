#include "proofs/ordering/inquiry.h"

/* A wrapper may have hundreds of frames, and the walk from each may cover the whole program. Once one has run out of
 * steps the answer is unknown, and the others look only nearby. So do the searches that prove nothing. */
enum { STEPS_PER_CHAIN = 8, INQUIRY_STEPS = 4 * USUAL_STEPS, NEARBY_STEPS = USUAL_STEPS / 6 };

struct hazard *add_hazard(struct inquiry *inquiry, enum hazard_kind kind, struct moment cause, struct moment effect)
{
    struct hazard *hazard = ARENA_NEW(inquiry->project->arena, struct hazard);
    *hazard = (struct hazard){.kind = kind, .cause = cause, .effect = effect, .is_certain = true};
    g_ptr_array_add(inquiry->hazards, hazard);
    return hazard;
}

void inquiry_walk(struct inquiry *inquiry, struct walk *walk)
{
    walk->project = inquiry->project;
    walk->is_thorough |= inquiry->is_thorough;
    walk->steps_left = inquiry->steps_left;
    inquiry->is_complete = answer_and(inquiry->is_complete, walk_paths(walk));
    inquiry->steps_spent += inquiry->steps_left - walk->steps_left;
    inquiry->steps_left = walk->steps_left;
    inquiry->needs_callers |= walk->has_left;
}

static void stop_at(struct inquiry *inquiry, const struct node *node, const char *reason)
{
    inquiry->is_complete = answer_and(inquiry->is_complete, answer_unknown(node_place(node), reason));
}

/* A walk that came out of one entry of a table would go on into all the others. */
static bool is_dispatched(struct project *project, const GPtrArray *callers)
{
    FOR_EACH (struct occurrence *, caller, callers)
        if (!is_dispatch(flow_callees(project, caller->frame, caller->node)))
            return false;
    return true;
}

static void ask(struct inquiry *inquiry, struct moment start);

/* Returns whether all of them were followed to the end. */
static bool ask_callers(struct inquiry *inquiry, struct moment start, const GPtrArray *callers)
{
    bool has_all = true;
    FOR_EACH (struct occurrence *, caller, callers) {
        if (inquiry->is_settled)
            break;
        if (!inquiry->is_thorough && caller->frame->function &&
            !function_shares_build(caller->frame->function, start.node))
            continue;
        if (inquiry->steps_left <= STEPS_PER_CHAIN) {
            stop_at(inquiry, caller->node, "there are too many chains of calls to follow");
            return false;
        }
        inquiry->steps_left -= STEPS_PER_CHAIN;
        struct moment extended = {activation_called_from(inquiry->project, start.activation, *caller), start.node};
        if (extended.activation)
            ask(inquiry, extended);
        else
            stop_at(inquiry, caller->node, "the calls are recursive, or nested too deeply");
        has_all &= extended.activation != NULL;
    }
    return has_all && inquiry->steps_left;
}

static void ask(struct inquiry *inquiry, struct moment start)
{
    const struct frame *outermost = activation_outermost(start.activation)->frame;
    const GPtrArray *callers = callers_of(inquiry->project, outermost);
    bool has_callers = callers && callers->len;
    bool is_final = !has_callers || (!inquiry->is_thorough && is_dispatched(inquiry->project, callers));
    GPtrArray *hazards = inquiry->hazards;
    g_autoptr(GPtrArray) found = inquiry->hazards = g_ptr_array_new();
    inquiry->is_final = is_final;
    inquiry->needs_callers = false;
    inquiry->ask(inquiry, start);
    inquiry->hazards = hazards;

    bool goes_on = inquiry->needs_callers && has_callers;
    if (goes_on && is_final)
        stop_at(inquiry, outermost->function, "this function is called through a table");
    bool is_superseded = goes_on && !is_final && ask_callers(inquiry, start, callers);
    if (!is_superseded && found->len)
        g_ptr_array_extend(hazards, found, NULL, NULL);
}

struct answer inquire(struct inquiry *inquiry, const struct node *node)
{
    struct project *project = inquiry->project;
    bool stays_near = inquiry->stays_near;
    inquiry->is_complete = answer_of(true);
    FOR_EACH (struct frame *, frame,
              node_function(node) && node_is_evaluated(node) ? flow_frames(project, node) : NULL) {
        inquiry->steps_left = settings_budget(project->settings, stays_near ? NEARBY_STEPS : USUAL_STEPS);
        if (inquiry->is_settled)
            break;
        if (inquiry->steps_spent > settings_budget(project->settings, INQUIRY_STEPS))
            stop_at(inquiry, node, "there are too many uses to follow");
        else
            ask(inquiry, (struct moment){activation_of(project, frame), (struct node *)node});
        stays_near |= inquiry->steps_left <= STEPS_PER_CHAIN;
    }
    return inquiry->is_complete;
}

void inquire_for_hazards(struct project *project, const struct node *node,
                         void (*ask_one)(struct inquiry *inquiry, struct moment start), GPtrArray *hazards)
{
    struct answer is_complete =
        inquire(&(struct inquiry){project, ask_one, .hazards = hazards, .stays_near = true}, node);
    struct span from = node_place(node), to = is_complete.doubt.at;
    if (is_unknown(is_complete) && from.source && to.source)
        project_explain(project, "%s:%u: the search for mistakes ended at %s:%u: %s", from.source->name,
                        span_position(from).line, to.source->name, span_position(to).line, is_complete.doubt.reason);
}
