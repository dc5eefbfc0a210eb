/* Applies a condition to the worker itself. */
#pragma once

#include <stdbool.h>

/* Reads each setting back, and refuses one that fails or that changes nothing. */
void switches_apply(void);

bool worker_uses_rseq(void);
