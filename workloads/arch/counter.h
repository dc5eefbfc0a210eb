/* The rate of the architectural counter, such as the TSC. */
#pragma once

#include <stdint.h>

/* Spins for `span_ns` of the given clock and counts the ticks. 0 if the counter stands still. */
double counter_hz(uint64_t (*clock_ns)(void), uint64_t span_ns);
