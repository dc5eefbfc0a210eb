/* The timer: the architectural counter, or the raw system call. Never the libc or vDSO under test.
 */
#ifndef HARNESS_WORKER_TIMER_H
#define HARNESS_WORKER_TIMER_H

#include "harness/worker/protocol.h"
#include "workloads/arch/arch.h"
#include "workloads/case.h"

uint64_t raw_clock_ns(void);
uint64_t thread_cpu_ns(void);

static inline uint64_t timer_read(enum timer_kind timer)
{
    return timer == TIMER_COUNTER ? arch_counter() : raw_clock_ns();
}

/* The ticks of one loop, the timer's own cost included. */
uint64_t time_loop(enum timer_kind timer, const struct call *call, uint32_t count, long *result);

/* Fills in the timer that works, `wanted` if it does, with its rate, cost and step. */
void describe_timer(enum timer_kind wanted, struct wire_description *description);

static inline uint32_t saturated(uint64_t ticks)
{
    return ticks > UINT32_MAX ? UINT32_MAX : (uint32_t)ticks;
}

/* Sorts `values`, and gives the middle one. */
uint64_t median_of(uint64_t *values, size_t count);

#endif
