/* Counts events in untimed passes: one event at a time, so that none waits for a free counter. */
#ifndef HARNESS_WORKER_COUNT_H
#define HARNESS_WORKER_COUNT_H

#include "harness/worker/channel.h"

void count_job(const struct worker_plan *plan);

#endif
