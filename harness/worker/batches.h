/* The timing itself: rounds of batches with witnesses between them, on one thread or several. */
#pragma once

#include "harness/worker/channel.h"

void batches_job(const struct worker_plan *plan);
