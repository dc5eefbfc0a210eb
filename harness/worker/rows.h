/* Turns the plan's rows into calls, and checks their results. */
#pragma once

#include "harness/worker/channel.h"
#include "workloads/call.h"

/* Adds to the registry the cases that the plan names and that it lacks. Comes before any job. */
void rows_add_cases(void);

const struct workload_case *row_case(const struct wire_row *row);
struct obstacle row_bind(struct call *call, const struct wire_row *row, void *output);
/* A call for each of the plan's rows, set up for this thread. The rows have passed their probe. */
struct call *rows_bind(void);
void rows_tear_down(struct call *calls);

/* Gives up on the row unless `result`, which its loop has just returned, is right. */
void row_require_right(const struct call *call, uint32_t row, long result);
/* Makes untimed calls, checks the last, and leaves the output reset. */
void row_warm_up(const struct call *call, uint32_t row, uint32_t count);
