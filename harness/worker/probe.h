/* Finds out whether each row works, whether it enters the kernel, and roughly what it costs. */
#pragma once

#include "harness/worker/channel.h"

void probe_job(const struct worker_plan *plan);
