/* The rate of the architectural counter, such as the TSC. */
#pragma once

#include <stdint.h>

/* The least that the given clock is seen to advance: its step, or the time that a reading takes. */
uint64_t counter_clock_step_ns(uint64_t (*clock_ns)(void));

/*
 * Counts the ticks while it spins for `span_ns` of the given clock, or about half a second of a
 * coarse one. 0 if the counter stands still, or the clock is too irregular to tell.
 */
double counter_hz(uint64_t (*clock_ns)(void), uint64_t span_ns);
