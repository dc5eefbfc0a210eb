/* Counts events in untimed passes: one event at a time, so that none waits for a free counter. */
#pragma once

#include "harness/worker/channel.h"

void count_job(const struct worker_plan *plan);
