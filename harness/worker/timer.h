/* The timer: the CPU's counter or a raw system call, never the libc or vDSO under test. */
#pragma once

#include "harness/worker/protocol.h"
#include "workloads/arch/arch.h"
#include "workloads/call.h"

/* By system call. */
uint64_t timer_clock_ns(clockid_t clock);
uint64_t timer_raw_ns(void);

static inline uint64_t timer_read(enum timer_kind timer)
{
    return timer == TIMER_COUNTER ? arch_counter() : timer_raw_ns();
}

/* The ticks of one loop, with the timer's own cost and without the step before the batch. */
uint64_t timer_time_loop(enum timer_kind timer, const struct call *call, uint32_t count,
                         long *result);

/*
 * Fills in the timer that works, `wanted` if it does, with its rate, cost and step. Gives up if
 * that leaves only a clock too coarse to time a batch.
 */
void timer_describe(enum timer_kind wanted, struct wire_description *description);

/* The length of a tick of the CPU's counter, whichever the timer is; 0 if it stands still. */
double timer_counter_tick_ns(void);

static inline uint32_t timer_saturate(uint64_t ticks)
{
    return ticks > UINT32_MAX ? UINT32_MAX : (uint32_t)ticks;
}

/* Sorts `values`, and gives the middle one. */
uint64_t worker_median(uint64_t *values, size_t count);
