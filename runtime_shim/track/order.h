/* Happens-before between commands, from what the program asked for and never from timing.
 *
 * Commands are dealt into lanes, such that each command in a lane is ordered after the one before it.
 * An in-order queue keeps to one lane; an out-of-order queue spreads over several. A stamp is a place
 * in a lane, and a clock says how far each lane is known to have run: a vector clock.
 *
 * A user event that is not yet set is a gate. Whatever the host learns before it opens the gate is
 * also ordered before the commands behind it, so those cannot be judged when they are enqueued. */
#ifndef SHIM_ORDER_H
#define SHIM_ORDER_H

#include <stdbool.h>
#include <stdint.h>

enum { LANES = 32, NO_LANE = -1 };

/* All zero: a command that had ended by the time its call returned. */
typedef struct {
    int lane;
    uint64_t number;
} Stamp;

/* Only the first `lanes` of `reached` are set; the rest stand for 0. So clearing one is cheap. */
typedef struct {
    int lanes;
    uint64_t gates, reached[LANES];
} Clock;

static inline void clock_clear(Clock *clock)
{
    clock->lanes = 0;
    clock->gates = 0;
}

/* Gives a new command its stamp, and adds it to the clock of what the command follows. When lanes run
 * out the stamp has NO_LANE, and checks must say nothing about it. Half of the lanes are kept for
 * the commands that checks ask about. */
Stamp order_stamp(Clock *clock, bool asked_about);

/* The number of the latest stamp. */
uint64_t order_latest(void);

void clock_join(Clock *clock, const Clock *other);
void clock_add(Clock *clock, Stamp stamp);
void clock_add_everything(Clock *clock);

/* Whether a command, or all of a clock's, must end before one that follows `clock` can start.
 * With NULL for `clock`: whether the host knows that it has ended. */
bool stamp_precedes(Stamp stamp, const Clock *clock);
bool clock_precedes(const Clock *earlier, const Clock *clock);

/* The host has waited for everything in the clock. */
void order_finish(const Clock *clock);

/* Commands of extensions are not seen, nor what they wait for. The host has waited for one, which may have
 * followed everything so far. */
void order_presume_finished(void);

/* The program can enqueue such commands, so any order may hold that the clocks do not show. */
void order_admit_unseen(void);
bool order_has_unseen(void);

/* As stamp_precedes and clock_precedes, but true also where that is only presumed. A check that accuses the
 * program of a missing order asks these. */
bool stamp_may_precede(Stamp stamp, const Clock *clock);
bool clock_may_precede(const Clock *earlier, const Clock *clock);

/* gate_close returns the value for a new user event's Clock.gates; gate_open takes it back. */
uint64_t gate_close(void);
void gate_open(uint64_t gate);
bool clock_gated(const Clock *clock);

#endif
