/* Whether slices of one parent are in use at the same time in a way that only distinct objects allow.
 *
 * A family is a parent with all its slices. Two walks look for a conflict in it: one from each map of a slice to its
 * unmap, and one from each command on a member to that command's completion. Unlike the findings, these count whatever
 * may happen, since a conflict that is missed would break the program. */
#include "facts/link/link.h"
#include "facts/values/flags.h"
#include "proofs/ordering/completion.h"
#include "proofs/ordering/ordering.h"
#include "proofs/ordering/usage.h"

static const char MAPPED_IN_USE[] =
    "one slice is mapped while another part of its parent is in use, and a map covers a whole buffer";

struct family {
    const struct object *members; /* the slices; a use of their parent counts as a use of them */
    bool has_queues;              /* it may be used on several */
    const char *reason;
    struct step steps[2];
};

static void note_conflict(struct family *family, const char *reason, struct step first, struct step second)
{
    if (!family->reason)
        *family = (struct family){family->members, family->has_queues, reason, {first, second}};
}

static struct step step_at(const struct command *command, const char *text)
{
    return (struct step){node_place(command->at.node), text};
}

static bool touches(struct project *project, const struct command *command, const struct object *memory, bool *writes)
{
    struct usage usage = usage_of(project, command, memory, true);
    *writes = usage.writing != WRITES_NOT;
    return usage.relation >= RELATION_SIBLING;
}

/* An unmap of some slice may or may not have ended this mapping. A use after it conflicts only if another follows. */
enum { PHASE_MAPPED, PHASE_MAYBE_UNMAPPED, PHASE_USED_SINCE };

struct mapped_slice {
    struct walk walk;
    struct family *family;
    const struct command *map, *use;
    bool is_written;
};

static void note_mapped_use(struct mapped_slice *mapped, const struct command *use)
{
    note_conflict(mapped->family, MAPPED_IN_USE, step_at(mapped->map, "a slice is mapped here"),
                  step_at(use, "another part of its parent is used here, before the unmap"));
}

static bool visit_unmap(struct mapped_slice *mapped, const struct command *unmap, struct path *path)
{
    enum relation relation = relate(mapped->walk.project, mapped->map->memory, unmap->memory, path->has_moved[0]);
    if (relation == RELATION_DISTINCT || relation == RELATION_SIBLING)
        return true;
    if (path->phase == PHASE_USED_SINCE)
        note_mapped_use(mapped, mapped->use);
    path->phase = PHASE_MAYBE_UNMAPPED;
    return relation != RELATION_SAME;
}

static bool visit_mapped(struct walk *walk, struct moment at, const struct action *action, struct path *path)
{
    struct mapped_slice *mapped = (struct mapped_slice *)walk;
    if (action->kind != ACTION_COMMAND && action->kind != ACTION_FOREIGN)
        return !mapped->family->reason;
    const struct command *command = command_at(walk->project, at);
    if (command->kind == CALL_UNMAP)
        return visit_unmap(mapped, command, path);
    struct usage usage = usage_of(walk->project, command, mapped->map->memory, path->has_moved[0]);
    if (usage.relation < RELATION_SIBLING)
        return true;
    /* Parts of one buffer may be mapped together. */
    if (command_is_map(command))
        return path->phase == PHASE_MAPPED;
    bool is_same_slice = usage.relation == RELATION_SAME && command->kind != CALL_LAUNCH &&
                         command->kind != CALL_FUNCTOR && command->kind != CALL_COPY;
    bool writes;
    touches(walk->project, command, mapped->family->members, &writes);
    if (is_same_slice || (!mapped->is_written && !writes))
        return true;
    if (path->phase == PHASE_MAPPED)
        note_mapped_use(mapped, command);
    mapped->use = command;
    path->phase = PHASE_USED_SINCE;
    return true;
}

static bool follow_mapped_slice(struct project *project, struct moment start, bool is_final)
{
    struct family *family = project->ordering->family;
    const struct command *map = command_at(project, start);
    if (family->reason || !values_have(map->memory->values, VALUE_SLICE) ||
        !lists_meet(map->memory->values, family->members->values))
        return false;
    struct flags flags = flags_of(project, start.activation->frame, call_argument(start.node, ROLE_FLAGS));
    struct mapped_slice mapped = {
        {project, start, .is_thorough = true, .watched = {map->memory->location}, .visit = visit_mapped},
        family,
        map,
        NULL,
        !flags_lack(flags, MAP_WRITES)};
    walk_paths(&mapped.walk);
    if (mapped.walk.is_cut_short || (is_final && mapped.walk.has_left))
        note_conflict(
            family,
            "a slice may stay mapped while another part of its parent is in use, and a map covers a whole buffer",
            step_at(map, "a slice is mapped here, and its unmap is not in sight"), (struct step){0});
    return mapped.walk.has_left;
}

struct concurrent {
    struct completion completion;
    struct family *family;
    bool is_written;
};

static enum response judge_concurrent(struct completion *completion, const struct command *command, enum hold hold,
                                      struct path *path)
{
    struct concurrent *concurrent = (struct concurrent *)completion;
    struct project *project = completion->walk.project;
    bool writes;
    if (hold == HOLD_NONE && command->kind == CALL_MAP && command->order == ORDER_OUT_OF_ORDER &&
        completion->first->kind != CALL_UNMAP && values_have(command->memory->values, VALUE_SLICE) &&
        touches(project, command, concurrent->family->members, &writes) && (writes || concurrent->is_written))
        note_conflict(concurrent->family, MAPPED_IN_USE,
                      step_at(completion->first, "a part is used here, on an out-of-order queue"),
                      step_at(command, "a slice is mapped here, with nothing to make it wait"));
    if (concurrent->family->has_queues && hold != HOLD_STATED && is_on_other_queue(completion, command, path, true) &&
        touches(project, command, concurrent->family->members, &writes) && (writes || concurrent->is_written))
        note_conflict(concurrent->family,
                      "parts of its parent are used on several queues at once, and one of them is written",
                      step_at(completion->first, "a part is used on one queue here"),
                      step_at(command, "another is used on another queue here, with nothing to make it wait"));
    return concurrent->family->reason ? RESPONSE_STOP : RESPONSE_GO_ON;
}

/* Whether a function makes a context and then just this one queue, which therefore shares no buffer with another. */
static bool has_own_context(const struct node *creation)
{
    const struct node *scope = creation;
    while (scope->parent && scope->kind != NODE_FOR && scope->kind != NODE_FOR_RANGE && scope->kind != NODE_WHILE)
        scope = scope->parent;
    bool has_context = false, is_alone = true;
    FOR_EACH_NODE (node, scope) {
        has_context |= call_kind(node) == CALL_CREATE_CONTEXT;
        is_alone &= node == creation || call_kind(node) != CALL_CREATE_QUEUE;
    }
    return has_context && is_alone;
}

/* Threads that each have a queue of their own run side by side, whatever each waits for. */
static bool is_on_own_thread(struct project *project, const struct command *command)
{
    bool is_one_of_many = location_is_indexed(command->queue->location);
    FOR_EACH (struct value *, queue, command->queue->values)
        is_one_of_many |= queue->origin && !has_own_context(queue->origin) &&
                          (node_is_in_loop(queue->origin) || command->queue->values->len > 1 ||
                           runs_on_thread(project, queue->frame));
    return is_one_of_many && runs_on_thread(project, command->at.activation->frame);
}

static bool follow_member(struct project *project, struct moment start, bool is_final)
{
    (void)is_final;
    const struct command *command = command_at(project, start);
    struct concurrent concurrent = {
        {.walk.is_thorough = true, .first = command, .trusts_unknown_queues = true, .on_command = judge_concurrent},
        project->ordering->family,
        true};
    struct family *family = concurrent.family;
    bool is_unmap = command->kind == CALL_UNMAP && lists_meet(command->memory->values, family->members->values) &&
                    values_have(command->memory->values, VALUE_SLICE);
    if (family->reason || !command->queue || !(family->has_queues || command->order == ORDER_OUT_OF_ORDER) ||
        !(is_unmap || touches(project, command, family->members, &concurrent.is_written)))
        return false;
    if (family->has_queues && concurrent.is_written && is_on_own_thread(project, command))
        note_conflict(family, "threads with a queue each may write parts of its parent at once",
                      step_at(command, "a part is written here"), (struct step){0});
    if (!command->may_block)
        follow_to_completion(project, &concurrent.completion, NULL);
    return concurrent.completion.walk.has_left;
}

/* In one context. A program that makes no queue is given them, and may be given any number. */
static bool may_have_several_queues(struct project *project, const struct site *site)
{
    unsigned queues = 0;
    bool has_pairs = false;
    const struct node *creation = site->calls->pdata[0];
    FOR_EACH (struct node *, call, link_known_calls(project)) {
        if (call_kind(call) != CALL_CREATE_QUEUE || !lists_meet(call->unit->programs, creation->unit->programs))
            continue;
        has_pairs |= has_own_context(call);
        FOR_EACH (struct frame *, frame, has_own_context(call) ? NULL : flow_frames(project, call))
            queues += runs_once(project, frame, call) ? 1 : 2;
    }
    return queues + has_pairs != 1;
}

static struct object *members_of(struct project *project, const struct site *site)
{
    GPtrArray *parents = arena_list(project->arena), *members = arena_list(project->arena);
    FOR_EACH (struct value *, slice, site->values)
        list_merge(parents, flow_made_from(project, slice, ROLE_MEMORY));
    list_merge(members, site->values);
    FOR_EACH (struct site *, other, project->sites)
        FOR_EACH (struct value *, slice, other->values)
            if (lists_meet(parents, flow_made_from(project, slice, ROLE_MEMORY)))
                list_add_once(members, slice);
    return object_of_values(project, members);
}

/* Sites that are cut from one parent have the same members, and so the same answer. */
static struct family *known_family(struct project *project, const struct object *members)
{
    FOR_EACH (struct family *, family, project->ordering->families) {
        bool is_same = family->members->values->len == members->values->len;
        FOR_EACH (struct value *, member, is_same ? members->values : NULL)
            is_same = is_same && list_has(family->members->values, member);
        if (is_same)
            return family;
    }
    return NULL;
}

static struct family *judge_family(struct project *project, const struct site *site, const struct object *members)
{
    struct family *family = project->ordering->family = ARENA_NEW(project->arena, struct family);
    family->members = members;
    g_ptr_array_add(project->ordering->families, family);
    family->has_queues = may_have_several_queues(project, site);
    FOR_EACH (struct node *, call, link_known_calls(project)) {
        enum call_kind kind = call_kind(call);
        if (kind == CALL_MAP)
            ask_in_each_context(project, call, follow_mapped_slice);
        if ((family->has_queues || project->ordering->has_mappings) && kind >= CALL_LAUNCH && kind <= CALL_UNMAP)
            ask_in_each_context(project, call, follow_member);
    }
    project->ordering->family = NULL;
    return family;
}

const char *needs_distinct_objects(struct project *project, const struct site *site, GPtrArray *chain)
{

    if (!site->calls || !site->calls->len || !site->values || !site->values->len)
        return NULL;
    const struct object *members = members_of(project, site);
    const struct family *family = known_family(project, members);
    family = family ? family : judge_family(project, site, members);
    for (size_t i = 0; i < G_N_ELEMENTS(family->steps) && family->steps[i].text; i++)
        chain_add(project->arena, chain, family->steps[i].at, family->steps[i].text);
    return family->reason;
}
