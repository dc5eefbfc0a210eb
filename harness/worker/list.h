/* Tells the driver which cases this worker has. */
#ifndef HARNESS_WORKER_LIST_H
#define HARNESS_WORKER_LIST_H

#include "harness/worker/channel.h"

void list_job(const struct worker_plan *plan);

#endif
