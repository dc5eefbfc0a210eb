/* The fixed work of the working-set condition, and calls made amid it. */
#pragma once

#include "harness/worker/protocol.h"
#include "workloads/call.h"

/* Gives this thread its memory, if the plan has a working set and the thread has none yet. */
void working_set_prepare(void);
/* That memory, or NULL. */
void *working_set_memory(void);

/* One round of the work; nothing without a working set. */
void working_set_work(void);
/* Roughly what a round takes; 0 without a working set. */
double working_set_ticks(void);

/* A timer or a counter. */
struct meter {
    uint64_t (*read)(void *context);
    void *context;
};

/*
 * How far the meter moves in `count` rounds of the work, each after `passes` of the call's loop.
 * With 0 passes the same code runs without the call. Gives up on the row if a result is wrong.
 */
uint64_t working_set_measure(const struct call *call, uint32_t row, uint32_t count, uint32_t passes,
                             struct meter meter);
/* Times a batch with its calls and without them, in either order. */
void working_set_time(const struct call *call, bool calls_first, struct wire_batch *batch);
