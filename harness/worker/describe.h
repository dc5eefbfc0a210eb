/* What a worker tells the driver about itself. */
#pragma once

#include "harness/worker/channel.h"

/* What it is made of, with its timer and clock witness calibrated. */
void describe_job(const struct worker_plan *plan);
void describe_cases_job(const struct worker_plan *plan);
