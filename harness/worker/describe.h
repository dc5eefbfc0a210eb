/* Tells the driver what this worker is made of, and calibrates its timer and clock witness. */
#pragma once

#include "harness/worker/channel.h"

void describe_job(const struct worker_plan *plan);
