/* Tells the driver which cases this worker has. */
#pragma once

#include "harness/worker/channel.h"

void list_job(const struct worker_plan *plan);
