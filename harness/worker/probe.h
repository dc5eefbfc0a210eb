/* Finds out whether each row works, whether it enters the kernel, and roughly what it costs. */
#ifndef HARNESS_WORKER_PROBE_H
#define HARNESS_WORKER_PROBE_H

#include "harness/worker/channel.h"

void probe_job(const struct worker_plan *plan);

#endif
