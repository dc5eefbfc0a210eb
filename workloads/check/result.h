/* Whether a call answers at all, and under the name that libcs look for. */
#pragma once

#include "workloads/workload.h"

/* Skips the check unless the kernel itself can answer the call. */
void check_require_kernel(const struct call *call);
