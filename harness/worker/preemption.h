/* Tells time that was taken from a thread from time that its calls spent. */
#pragma once

#include "harness/worker/timer.h"

/* What the kernel has counted for the calling thread so far. */
struct cpu_usage {
    uint64_t ticks, wall_ns;
    uint64_t cpu_ns; /* its partner's included */
    long preemptions, sleeps;
};

/* `partner_clock` is 0 for a thread without a partner. */
struct cpu_usage preemption_read_usage(enum timer_kind timer, clockid_t partner_clock);
/* The ticks for which the scheduler or the host took the CPU away in between. */
double preemption_ticks(const struct cpu_usage *before, const struct cpu_usage *now);
