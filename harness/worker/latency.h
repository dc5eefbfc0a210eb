/* Times single calls. */
#pragma once

#include "harness/worker/channel.h"

void latency_job(const struct worker_plan *plan);
