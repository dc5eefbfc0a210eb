/* Applies a condition to the worker itself. */
#ifndef HARNESS_WORKER_SWITCHES_H
#define HARNESS_WORKER_SWITCHES_H

#include "harness/worker/channel.h"

/* Reads each setting back, and refuses one that fails or that changes nothing. */
void apply_condition(const struct plan *plan);

bool libc_uses_rseq(void);

#endif
