/* From each local container or smart pointer with a cl::SVMAllocator. The allocator maps coarse-grained memory as it
 * hands it out, and frees it, without a wait, when the variable's life ends. */
#include "facts/control/destructors.h"
#include "model/handle.h"
#include "proofs/ordering/completion.h"
#include "proofs/ordering/searches.h"
#include "proofs/ordering/usage.h"

enum { PHASE_UNMAPPED = 1 };

struct container {
    struct walk walk;
    struct inquiry *inquiry;
    const struct object *memory;
    bool is_coarse;
    GPtrArray *users; /* struct command */
};

static bool is_in_scope(const struct container *container, struct moment at)
{
    struct moment declarator = container->walk.start;
    return node_within(moment_seen_from(at, declarator.activation).node, variable_scope(declarator.node->symbol));
}

static bool visit_container(struct walk *walk, struct moment at, const struct action *action, struct path *path)
{
    struct container *container = (struct container *)walk;
    struct project *project = walk->project;
    if (path->is_doubtful || path->has_moved[WATCH_MEMORY] || !is_in_scope(container, at))
        return false;
    if (action->kind == ACTION_ACCESS && path->phase == PHASE_UNMAPPED && container->is_coarse &&
        object_pointed_into(project, moment_beside(at, action->operand))->location == container->memory->location) {
        add_hazard(container->inquiry, HAZARD_CONTAINER_UNMAPPED, walk->start, at)->is_certain = !path->is_obscure;
        return false;
    }
    const struct command *command = action->kind == ACTION_COMMAND ? command_at(project, at) : NULL;
    enum relation relation = command ? relate(project, container->memory, command->pointer, false) : RELATION_DISTINCT;
    bool is_launch = command && (command->kind == CALL_LAUNCH || command->kind == CALL_FUNCTOR) &&
                     usage_of(project, command, container->memory, false).relation == RELATION_SAME;
    if (is_launch || (relation == RELATION_SAME && command->queue))
        list_add_once(container->users, command);
    if (is_launch && path->phase != PHASE_UNMAPPED && container->is_coarse)
        add_hazard(container->inquiry, HAZARD_CONTAINER_MAPPED, walk->start, at)->is_certain = !path->is_obscure;
    if (!command || (command->kind != CALL_SVM_MAP && command->kind != CALL_SVM_UNMAP))
        return true;
    if (relation == RELATION_SAME)
        path->phase = command->kind == CALL_SVM_UNMAP ? PHASE_UNMAPPED : 0;
    /* Another container is other memory, but a pointer may lead into this one. */
    const struct location *other = command->pointer->location;
    path->is_obscure |= relation != RELATION_SAME && relation != RELATION_DISTINCT &&
                        !(other->symbol && type_holds_svm(other->symbol->type));
    return true;
}

struct pending_user {
    struct completion completion;
    const struct container *container;
};

static void note_end(struct walk *walk, const struct path *path)
{
    struct pending_user *pending = (struct pending_user *)walk;
    add_hazard(pending->container->inquiry, HAZARD_CONTAINER_FREED, pending->container->walk.start, walk->start)
        ->is_certain = !path->is_obscure && !path->is_doubtful;
}

static enum response look_for_end(struct completion *completion, const struct command *command, enum hold hold,
                                  struct path *path)
{
    (void)hold;
    if (is_in_scope(((struct pending_user *)completion)->container, command->at))
        return RESPONSE_GO_ON;
    note_end(&completion->walk, path);
    return RESPONSE_STOP;
}

static void follow_container(struct inquiry *inquiry, struct moment start)
{
    g_autoptr(GPtrArray) users = g_ptr_array_new();
    struct container container = {.inquiry = inquiry,
                                  .memory = object_at(inquiry->project, start),
                                  .is_coarse = type_mentions(start.node->type, "cl::SVMTraitCoarse"),
                                  .users = users};
    container.walk = (struct walk){.start = start,
                                   .ignores = CONDUCT_LOCKS,
                                   .within = start.activation,
                                   .watched = {container.memory->location},
                                   .visit = visit_container};
    inquiry_walk(inquiry, &container.walk);
    FOR_EACH (struct command *, user, users) {
        struct pending_user pending = {{.walk = {.within = start.activation, .leave = note_end},
                                        .first = user,
                                        .trusts_unknown_queues = true,
                                        .on_command = look_for_end},
                                       &container};
        if (!user->may_block)
            follow_to_completion(inquiry, &pending.completion, container.memory);
    }
}

void find_container_hazards(struct project *project, GPtrArray *hazards)
{
    FOR_EACH (struct unit *, unit, project->hosts)
        FOR_EACH (struct node *, root, unit->language == LANGUAGE_CXX ? unit->roots : NULL)
            FOR_EACH_NODE (node, root)
                if (node->kind == NODE_VARIABLE && node->symbol && node->symbol->kind == SYMBOL_LOCAL &&
                    node->type->kind == TYPE_RECORD && type_holds_svm(node->type) &&
                    !local_is_given_away(project, node->symbol))
                    inquire_for_hazards(project, node, follow_container, hazards);
}
