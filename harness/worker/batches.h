/* The timing itself: rounds of batches with witnesses between them, on one thread or several. */
#ifndef HARNESS_WORKER_BATCHES_H
#define HARNESS_WORKER_BATCHES_H

#include "harness/worker/channel.h"

void batches_job(const struct worker_plan *plan);

#endif
