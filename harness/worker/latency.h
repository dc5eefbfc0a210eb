/* Times single calls. */
#ifndef HARNESS_WORKER_LATENCY_H
#define HARNESS_WORKER_LATENCY_H

#include "harness/worker/channel.h"

void latency_job(const struct worker_plan *plan);

#endif
