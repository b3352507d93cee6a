#include "emulate/turns.h"

#include "emulate/gates.h"
#include "track/state.h"

#include <stdlib.h>

/* A write that may not have ended, and that no other in the list stands for. */
typedef struct Turn {
    struct Turn *next;
    cl_event event;
    Stream *stream; /* held */
    bool moved;     /* it names the root in the place of a slice */
    bool gated;
} Turn;

static void remove_turn(Turn **link)
{
    Turn *turn = *link;
    *link = turn->next;
    release_event_later(turn->event);
    object_drop(turn->stream);
    free(turn);
}

void turns_clear(Sharing *sharing)
{
    while (sharing->turns)
        remove_turn(&sharing->turns);
}

/* NULL unless the touch writes to a root that several devices have. */
static Turn **turns_of(const Touch *touch)
{
    const Area *root = touch->area && touch->use & WRITES ? touch->area->root : NULL;
    return root && root->devices->several ? &root->sharing->turns : NULL;
}

static bool follows(const Job *job, const Turn *turn)
{
    return (turn->stream == job->stream && job->stream->in_order) || wait_list_has(&job->waits, turn->event);
}

static bool must_follow(const Job *job, const Touch *touch, const Turn *turn)
{
    return (touch->moved || turn->moved) && !follows(job, turn) && !event_ended(turn->event);
}

static bool can_follow(const Turn *turn)
{
    return !turn->gated || !gates_exist();
}

static bool may_collide(const Job *job)
{
    FOR_EACH_TOUCH (touch, job)
        for (const Turn *turn = turns_of(touch) ? *turns_of(touch) : NULL; turn; turn = turn->next)
            if (!can_follow(turn) && turn->stream->device != job->stream->device && must_follow(job, touch, turn))
                return true;
    return false;
}

cl_int turns_check(const Job *job)
{
    if (!may_collide(job))
        return CL_SUCCESS;
    bool refused = !job->stream->devices->unified;
    listener.fell_short(refused, "another device may write the slice's parent at the same time; a user event that is "
                                 "not yet set keeps the two from taking turns");
    return refused ? CL_MISALIGNED_SUB_BUFFER_OFFSET : CL_SUCCESS;
}

void turns_follow(Job *job, bool by_windows)
{
    FOR_EACH_TOUCH (touch, job) {
        Turn **list = (touch->window != NULL) == by_windows ? turns_of(touch) : NULL;
        for (const Turn *turn = list ? *list : NULL; turn; turn = turn->next)
            if (can_follow(turn) && must_follow(job, touch, turn))
                wait_list_add(&job->waits, turn->event);
    }
}

static void add_turn(const Job *job, Turn **list, bool moved)
{
    for (Turn **link = list; *link;)
        if (((moved || !(*link)->moved) && follows(job, *link)) || event_ended((*link)->event))
            remove_turn(link);
        else
            link = &(*link)->next;
    Turn *turn = allocate(sizeof *turn);
    *turn = (Turn){*list, job->own_event, object_hold(job->stream), moved, gates_exist()};
    *list = turn;
    below.clRetainEvent(turn->event);
    flush_later(job->queue);
}

void turns_note(const Job *job)
{
    FOR_EACH_TOUCH (touch, job)
        if (turns_of(touch))
            add_turn(job, turns_of(touch), touch->moved);
}
