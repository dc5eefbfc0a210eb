/* Applies a condition to the worker itself. */
#pragma once

#include "harness/worker/channel.h"

/* Reads each setting back, and refuses one that fails or that changes nothing. */
void switches_apply(const struct worker_plan *plan);

bool worker_uses_rseq(void);
