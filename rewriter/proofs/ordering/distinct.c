/* A family is a parent's slices; a use of the parent counts as a use of them. One walk goes from each map of a slice to
 * its unmap, and one from each command on the family to its completion. Unlike the findings, they count whatever may
 * happen, and a walk that is cut short counts too. */
#include "proofs/ordering/distinct.h"

#include "facts/calls/calls.h"
#include "facts/link/link.h"
#include "facts/values/flags.h"
#include "proofs/ordering/completion.h"
#include "proofs/ordering/usage.h"

static const char MAPPED_IN_USE[] =
    "one slice is mapped while another part of its parent is in use, and a map covers a whole buffer";

struct kinship {
    struct inquiry inquiry;
    const struct object *members;
    GPtrArray *users;  /* struct command, one for each frame */
    GPtrArray *queues; /* struct value: theirs */
    const struct command *writer, *map;
    bool is_spread;  /* the conflict is surely between queues */
    bool is_written; /* one of its two commands surely writes */
    bool has_queues; /* they may be on several */

    const char *reason;
    struct step steps[3];
    enum concurrency concurrency;
};

static struct step step_at(const struct command *command, const char *text)
{
    return (struct step){node_place(command->at.node), text};
}

static void note_conflict(struct kinship *family, const char *reason, struct step first, struct step second)
{
    if (family->reason)
        return;
    family->inquiry.is_settled = true;
    family->concurrency = CONCURRENCY_POSSIBLE;
    family->reason = reason;
    family->steps[0] = first;
    family->steps[1] = second;
}

static bool is_on_slice(const struct kinship *family, const struct command *command)
{
    return command->memory && lists_meet(command->memory->values, family->members->values);
}

static bool touches(const struct kinship *family, const struct command *command, bool *writes)
{
    struct usage usage = usage_of(family->inquiry.project, command, family->members, true);
    *writes = usage.writing != WRITES_NOT || command->kind == CALL_UNMAP;
    return usage.relation >= RELATION_SIBLING || (command->kind == CALL_UNMAP && is_on_slice(family, command));
}

/* An unmap of some slice may or may not have ended this mapping. A use after it conflicts only if another follows. */
enum { PHASE_MAPPED, PHASE_MAYBE_UNMAPPED, PHASE_USED_SINCE };

struct mapped_slice {
    struct walk walk;
    struct kinship *family;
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
    if (kind_maps(command->kind))
        return path->phase == PHASE_MAPPED;
    bool is_same_slice = usage.relation == RELATION_SAME && command->kind != CALL_LAUNCH &&
                         command->kind != CALL_FUNCTOR && command->kind != CALL_COPY;
    bool writes;
    touches(mapped->family, command, &writes);
    if (is_same_slice || (!mapped->is_written && !writes))
        return true;
    if (path->phase == PHASE_MAPPED)
        note_mapped_use(mapped, command);
    mapped->use = command;
    path->phase = PHASE_USED_SINCE;
    return true;
}

static void follow_mapped_slice(struct inquiry *inquiry, struct moment start)
{
    struct kinship *family = (struct kinship *)inquiry;
    const struct command *map = command_at(inquiry->project, start);
    struct flags flags = flags_of(inquiry->project, start.activation->frame, call_argument(start.node, ROLE_FLAGS));
    struct mapped_slice mapped = {.walk = {.start = start,
                                           .spans_builds = true,
                                           .ignores = CONDUCT_ACCESSES,
                                           .watched = {map->memory->location},
                                           .visit = visit_mapped},
                                  .family = family,
                                  .map = map,
                                  .is_written = !flags_lack(flags, MAP_WRITES)};
    if (is_on_slice(family, map))
        inquiry_walk(inquiry, &mapped.walk);
    if (inquiry->is_final && mapped.walk.has_left)
        note_conflict(
            family,
            "a slice may stay mapped while another part of its parent is in use, and a map covers a whole buffer",
            step_at(map, "a slice is mapped here, and its unmap is not in sight"), (struct step){0});
}

struct pending_use {
    struct completion completion;
    struct kinship *family;
    bool is_written;
};

/* A global may hold one index all along, but a local one counts through the queues. */
static bool counts_through_queues(const struct command *command)
{
    const struct location *queue = command->queue->location;
    return queue && location_is_indexed(queue) && !location_has_outside_index(queue);
}

static bool surely_writes(const struct kinship *family, const struct command *command)
{
    return usage_of(family->inquiry.project, command, family->members, true).writing == WRITES_SURELY;
}

static const char *with_writing(const struct kinship *family, const char *use)
{
    return arena_printf(family->inquiry.project->arena, "%s at once, and one of them %s written", use,
                        family->is_written ? "is" : "may be");
}

static enum response judge_concurrent(struct completion *completion, const struct command *command, enum hold hold,
                                      struct path *path)
{
    struct pending_use *use = (struct pending_use *)completion;
    struct kinship *family = use->family;
    const struct command *first = completion->first;
    bool writes;
    if (hold == HOLD_STATED || !command->queue || !touches(family, command, &writes) || !(writes || use->is_written))
        return family->reason ? RESPONSE_STOP : RESPONSE_GO_ON;
    enum relation queues =
        relate_queues(completion->walk.project, first->queue, command->queue, path->has_moved[WATCH_QUEUE]);
    if (family->reason)
        return RESPONSE_STOP;
    family->is_spread = queues == RELATION_DISTINCT || counts_through_queues(first) || counts_through_queues(command);
    if (family->has_queues && queues != RELATION_SAME && command->kind != CALL_UNMAP &&
        (is_on_other_queue(completion, command, path, true) || first->queue->location != command->queue->location)) {
        family->is_written = surely_writes(family, first) || surely_writes(family, command);
        note_conflict(
            family,
            with_writing(family, queues == RELATION_DISTINCT ? "parts of its parent are used on several queues"
                                                             : "parts of its parent may be used on several queues"),
            step_at(first, "a part is used on one queue here"),
            step_at(command, queues == RELATION_DISTINCT
                                 ? "another is used on another queue here, with nothing to make it wait"
                                 : "another is used here, perhaps on another queue, with nothing to make it wait"));
    }
    if (hold == HOLD_NONE && command->kind == CALL_MAP && command->order == ORDER_OUT_OF_ORDER &&
        first->kind != CALL_UNMAP && is_on_slice(family, command))
        note_conflict(family, MAPPED_IN_USE, step_at(first, "a part is used here, on an out-of-order queue"),
                      step_at(command, "a slice is mapped here, with nothing to make it wait"));
    return family->reason ? RESPONSE_STOP : RESPONSE_GO_ON;
}

static void follow_use(struct inquiry *inquiry, struct moment start)
{
    const struct command *command = command_at(inquiry->project, start);
    struct pending_use use = {
        {.walk.spans_builds = true, .first = command, .trusts_unknown_queues = true, .on_command = judge_concurrent},
        (struct kinship *)inquiry,
        true};
    if (command->queue && !command->blocks && touches(use.family, command, &use.is_written))
        follow_to_completion(inquiry, &use.completion, NULL);
}

static void follow_each(struct kinship *family, bool only_maps, void (*ask)(struct inquiry *, struct moment))
{
    const struct node *last = NULL;
    family->inquiry.ask = ask;
    FOR_EACH (struct command *, user, family->users) {
        if (family->reason || user->at.node == last ||
            (only_maps && (user->kind != CALL_MAP || !is_on_slice(family, user))))
            continue;
        struct answer is_complete = inquire(&family->inquiry, last = user->at.node);
        if (!surely(is_complete))
            note_conflict(family, "it is not known whether parts of its parent are in use at once",
                          step_at(user, only_maps ? "a slice is mapped here" : "a part is used here"),
                          (struct step){is_complete.doubt.at,
                                        arena_printf(family->inquiry.project->arena, "the search ended here: %s",
                                                     is_complete.doubt.reason)});
    }
}

static void consider_user(struct kinship *family, const struct unit *unit, struct moment at)
{
    struct project *project = family->inquiry.project;
    if (!lists_meet(at.node->unit->programs, unit->programs) ||
        surely_not(function_is_reachable(project, node_function(at.node))))
        return;
    bool writes;
    struct command *command = command_at(project, at);
    if (!command->queue || !touches(family, command, &writes))
        return;
    g_ptr_array_add(family->users, command);
    list_merge(family->queues, command->queue->values);
    family->writer = family->writer || !writes ? family->writer : command;
    family->map = command->kind == CALL_MAP && is_on_slice(family, command) ? command : family->map;
    const struct object *queue = ((struct command *)family->users->pdata[0])->queue;
    family->has_queues |=
        !object_only_value(project, queue) || relate(project, queue, command->queue, true) != RELATION_SAME;
}

static void gather_users(struct kinship *family, const struct unit *unit)
{
    struct project *project = family->inquiry.project;
    for (enum call_kind kind = CALL_LAUNCH; kind <= CALL_UNMAP; kind++)
        FOR_EACH (struct moment *, at, moments_of_kind(project, kind))
            consider_user(family, unit, *at);
    FOR_EACH (struct site *, site, project->sites)
        FOR_EACH (struct use *, use, site->uses)
            if (!use->known && use->frame && use->frame->function)
                consider_user(family, unit, (struct moment){activation_of(project, use->frame), use->call});
    family->has_queues = family->has_queues && !has_one_queue(project, unit);
}

/* Threads run side by side, whatever each waits for. One queue still orders their commands, but not their maps. */
static void look_for_threads(struct kinship *family)
{
    FOR_EACH (struct command *, user, family->has_queues || family->map ? family->users : NULL) {
        struct answer is_threaded =
            node_runs_on_thread(family->inquiry.project, user->at.activation->frame, user->at.node);
        if (surely_not(is_threaded))
            continue;
        note_conflict(family,
                      family->has_queues
                          ? "threads may use parts of its parent on several queues at once, and one is written"
                          : "a thread may use a part of its parent while a slice is mapped",
                      step_at(user, surely(is_threaded) ? "a part is used here, on a thread" : "a part is used here"),
                      (struct step){is_threaded.doubt.at, is_threaded.doubt.reason});
        return;
    }
}

/* A library's user chooses the queue, and may call it for another part on another queue, or from another thread. */
static void look_for_callers(struct kinship *family)
{
    struct project *project = family->inquiry.project;
    const struct command *writer = family->writer;
    bool is_shared = false;
    FOR_EACH (struct value *, slice, family->members->values)
        is_shared |= value_is_stored(project, slice) ||
                     object_of_values(project, flow_made_from(project, slice, ROLE_MEMORY))->may_be_unknown;
    if (is_shared && family->has_queues && writer->queue->may_be_unknown && unit_is_in_library(writer->at.node->unit) &&
        has_foreign_queues(project, writer->at.node->unit))
        note_conflict(family, "the library's users may write parts of its parent on several queues at once",
                      step_at(writer, "a part is written here, on a queue that they give"), (struct step){0});
}

static void judge_family(struct kinship *family, const struct unit *unit)
{
    gather_users(family, unit);
    if (!family->writer)
        return;
    bool may_overtake = false;
    FOR_EACH (struct command *, user, family->map ? family->users : NULL)
        may_overtake |= user->order == ORDER_OUT_OF_ORDER;
    if (family->has_queues || may_overtake)
        follow_each(family, false, follow_use);
    const struct node *creation =
        family->reason && family->is_spread ? queue_on_other_device(family->inquiry.project, family->queues) : NULL;
    if (creation) {
        family->concurrency = CONCURRENCY_DEVICES;
        family->reason = with_writing(family, "several devices may use parts of its parent");
        family->steps[2] = (struct step){node_place(creation), "the queues are made for different devices here"};
    }
    /* Each thread may have a device and a parent of its own, so threads are only a doubt. */
    if (!family->reason)
        look_for_threads(family);
    look_for_callers(family);
    follow_each(family, true, follow_mapped_slice);
}

/* The slices (struct value) that are cut from each buffer. */
static GHashTable *slices_by_parent(struct project *project)
{
    static const char question;
    void **slot = project_memo(project, (struct memo_key){&question, NULL, NULL, 0});
    if (!*slot) {
        *slot = arena_table(project->arena);
        FOR_EACH (struct site *, site, project->sites)
            FOR_EACH (struct value *, slice, site->values)
                FOR_EACH (struct value *, parent, flow_made_from(project, slice, ROLE_MEMORY))
                    g_ptr_array_add(table_list(project->arena, *slot, parent), slice);
    }
    return *slot;
}

static int compare_addresses(gconstpointer left, gconstpointer right)
{
    uintptr_t a = *(const uintptr_t *)left, b = *(const uintptr_t *)right;
    return (a > b) - (a < b);
}

/* One key for all lists of the same parents. */
static const void *key_of_parents(struct project *project, GPtrArray *parents)
{
    static const char question;
    const void *key = NULL;
    g_autoptr(GPtrArray) sorted = g_ptr_array_copy(parents, NULL, NULL);
    g_ptr_array_sort(sorted, compare_addresses);
    FOR_EACH (const struct value *, parent, sorted) {
        void **slot = project_memo(project, (struct memo_key){&question, key, parent, 0});
        key = *slot = *slot ? *slot : ARENA_NEW(project->arena, char);
    }
    return key;
}

/* Sites of one program that are cut from the same buffers have the same family, and so the same answer. */
static const struct kinship *family_of(struct project *project, const struct site *site, const struct unit *unit)
{
    static const char question;
    bool has_orphans = false;
    g_autoptr(GPtrArray) parents = g_ptr_array_new();
    FOR_EACH (struct value *, slice, site->values) {
        const GPtrArray *own = flow_made_from(project, slice, ROLE_MEMORY);
        has_orphans |= !own || !own->len;
        list_merge(parents, own);
    }
    const void *key = has_orphans ? site : key_of_parents(project, parents);
    void **slot = project_memo(project, (struct memo_key){&question, key, unit, 0});
    if (*slot)
        return *slot;
    GPtrArray *members = arena_list(project->arena);
    FOR_EACH (struct value *, parent, parents)
        list_merge(members, g_hash_table_lookup(slices_by_parent(project), parent));
    list_merge(members, site->values);
    struct kinship *family = *slot = ARENA_NEW(project->arena, struct kinship);
    *family = (struct kinship){.inquiry = {project, .is_thorough = true},
                               .members = object_of_values(project, members),
                               .users = arena_list(project->arena),
                               .queues = arena_list(project->arena)};
    judge_family(family, unit);
    return family;
}

enum concurrency concurrency_of(struct project *project, const struct site *site, struct obstacle **why)
{
    const struct kinship *worst = NULL;
    FOR_EACH (struct node *, call, site->values && site->values->len ? site->calls : NULL) {
        const struct kinship *family = family_of(project, site, call->unit);
        worst = worst && worst->concurrency >= family->concurrency ? worst : family;
    }
    if (!worst || worst->concurrency == CONCURRENCY_NONE)
        return CONCURRENCY_NONE;
    *why = obstacle_new(project->arena, "kept-concurrent", (struct span){0},
                        "finish with one region before the next is used, on one queue", "%s", worst->reason);
    for (size_t i = 0; i < G_N_ELEMENTS(worst->steps); i++)
        if (worst->steps[i].text)
            chain_add(project->arena, (*why)->chain, worst->steps[i].at, worst->steps[i].text);
    return worst->concurrency;
}
