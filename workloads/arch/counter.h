/* The rate of the architectural counter, such as the TSC. */
#ifndef WORKLOADS_ARCH_COUNTER_H
#define WORKLOADS_ARCH_COUNTER_H

#include <stdint.h>

/* Spins for `span_ns` of the given clock and counts the ticks. 0 if the counter stands still. */
double counter_hz(uint64_t (*clock_ns)(void), uint64_t span_ns);

#endif
