/* Lanes, clocks and gates. Low lanes are preferred, so most clocks have one or two. */
#include "track/order.h"

enum { GATES = 64 };

static uint64_t latest, lane_ends[LANES];
static uint64_t presumed; /* the latest stamp that is presumed to have ended */
static Clock finished;
static bool has_unseen;

/* With more than GATES user events unset, some share a bit, and their commands are judged later. */
static unsigned closed_count[GATES], next_gate;
static uint64_t closed;

static uint64_t reached(const Clock *clock, int lane)
{
    return clock && lane < clock->lanes ? clock->reached[lane] : 0;
}

static int free_lane(const Clock *clock, int limit)
{
    for (int lane = 0; lane < clock->lanes; lane++)
        if (lane_ends[lane] <= clock->reached[lane])
            return lane;
    for (int lane = 0; lane < limit; lane++)
        if (lane_ends[lane] <= reached(&finished, lane))
            return lane;
    return NO_LANE;
}

Stamp order_stamp(Clock *clock, bool asked_about)
{
    Stamp stamp = {free_lane(clock, asked_about ? LANES : LANES / 2), ++latest};
    if (stamp.lane != NO_LANE)
        lane_ends[stamp.lane] = stamp.number;
    clock_add(clock, stamp);
    return stamp;
}

uint64_t order_latest(void)
{
    return latest;
}

void clock_add(Clock *clock, Stamp stamp)
{
    if (stamp.lane == NO_LANE || stamp.number <= reached(clock, stamp.lane))
        return;
    while (clock->lanes < stamp.lane)
        clock->reached[clock->lanes++] = 0;
    clock->lanes += clock->lanes == stamp.lane;
    clock->reached[stamp.lane] = stamp.number;
}

void clock_join(Clock *clock, const Clock *other)
{
    clock->gates = (clock->gates | other->gates) & closed;
    for (int lane = 0; lane < other->lanes; lane++)
        clock_add(clock, (Stamp){lane, other->reached[lane]});
}

void clock_add_everything(Clock *clock)
{
    clock->gates = closed;
    for (int lane = 0; lane < LANES; lane++)
        clock_add(clock, (Stamp){lane, lane_ends[lane]});
}

bool stamp_precedes(Stamp stamp, const Clock *clock)
{
    return stamp.lane != NO_LANE &&
           (stamp.number <= reached(clock, stamp.lane) || stamp.number <= reached(&finished, stamp.lane));
}

bool clock_precedes(const Clock *earlier, const Clock *clock)
{
    for (int lane = 0; lane < earlier->lanes; lane++)
        if (!stamp_precedes((Stamp){lane, earlier->reached[lane]}, clock))
            return false;
    return true;
}

void order_finish(const Clock *clock)
{
    clock_join(&finished, clock);
}

void order_presume_finished(void)
{
    presumed = latest;
}

void order_admit_unseen(void)
{
    has_unseen = true;
}

bool order_has_unseen(void)
{
    return has_unseen;
}

bool stamp_may_precede(Stamp stamp, const Clock *clock)
{
    return stamp.number <= presumed || stamp_precedes(stamp, clock);
}

bool clock_may_precede(const Clock *earlier, const Clock *clock)
{
    for (int lane = 0; lane < earlier->lanes; lane++)
        if (!stamp_may_precede((Stamp){lane, earlier->reached[lane]}, clock))
            return false;
    return true;
}

/* Bits are taken in turn, so that a bit left in an old clock is seldom mistaken for a new gate. */
uint64_t gate_close(void)
{
    for (int tries = 0; tries < GATES && closed_count[next_gate % GATES]; tries++)
        next_gate++;
    unsigned bit = next_gate++ % GATES;
    closed_count[bit]++;
    closed |= (uint64_t)1 << bit;
    return (uint64_t)1 << bit;
}

void gate_open(uint64_t gate)
{
    if (gate && !--closed_count[__builtin_ctzll(gate)])
        closed &= ~gate;
}

bool clock_gated(const Clock *clock)
{
    return (clock->gates & closed) != 0;
}
