#ifndef BENCH_LAUNCH_TURNS_H
#define BENCH_LAUNCH_TURNS_H

/* Reports the time of a launch in one round, and returns when the other forms have had theirs. */
void end_turn(double microseconds);

#endif
