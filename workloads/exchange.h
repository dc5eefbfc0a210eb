/* Two pinned threads pass a clock's readings back and forth through one cache line. */
#pragma once

#include "workloads/agreement.h"
#include "workloads/call.h"

/* Threads that never run at one time pass about one reading in a time slice, and stay below this.
 */
enum { EXCHANGE_ENOUGH_READINGS = 2000 };

struct exchange_plan {
    const struct workload_case *of;
    enum path path;
    double unit_ns; /* of a reading: 1, or a counter's tick */
    double span_ns; /* for all pairs together; each has a floor */
    /* Only the calling thread uses this clock, about once a millisecond. */
    uint64_t (*now_ns)(void);
};

/*
 * Fills in each exchange, whose two CPUs are given. A pair that does not get to run at one time is
 * waited for, but not for long. An obstacle's code is REASON_WORKER_FAULT if the clock failed.
 */
struct obstacle exchange_run(const struct exchange_plan *plan, struct exchange *exchanges,
                             size_t count);
