/* The worker's jobs, one per enum job. Each sends its replies, or gives up. */
#ifndef HARNESS_WORKER_JOBS_H
#define HARNESS_WORKER_JOBS_H

#include "harness/worker/channel.h"
#include "workloads/case.h"

void describe_job(const struct plan *plan);
void probe_job(const struct plan *plan);
void time_job(const struct plan *plan);
void count_job(const struct plan *plan);
void latency_job(const struct plan *plan);

/* NULL, or why the row's call cannot be made. */
const char *bind_row(struct call *call, const struct wire_row *row, void *output);
/* A call for each of the plan's rows, for one thread. The rows have passed their probe. */
struct call *bind_rows(const struct plan *plan);
/* Gives up on the row unless `result`, which its loop has just returned, is right. */
void require_right(const struct call *call, uint32_t row, long result);
/* Makes untimed calls, checks the last, and leaves the output reset. */
void warm_up(const struct plan *plan, const struct call *call, uint32_t row, uint32_t count);

#endif
