/* Tells the driver what this worker is made of, and calibrates its timer and clock witness. */
#ifndef HARNESS_WORKER_DESCRIBE_H
#define HARNESS_WORKER_DESCRIBE_H

#include "harness/worker/channel.h"

void describe_job(const struct worker_plan *plan);

#endif
