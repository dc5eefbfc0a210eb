/* Tells time that was taken from a thread from time that its calls spent. */
#ifndef HARNESS_WORKER_PREEMPTION_H
#define HARNESS_WORKER_PREEMPTION_H

#include "harness/worker/timer.h"

/* What the kernel has booked to the calling thread so far. */
struct account {
    uint64_t ticks, wall_ns, cpu_ns;
    long preemptions, sleeps;
};

struct account read_account(enum timer_kind timer);
/* The ticks for which the scheduler or the host took the CPU away in between. */
double ticks_taken(const struct account *before, const struct account *now);

#endif
