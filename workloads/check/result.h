/* Whether a call answers at all, and under the name that libcs look for. */
#ifndef WORKLOADS_CHECK_RESULT_H
#define WORKLOADS_CHECK_RESULT_H

#include "workloads/workload.h"

/* Skips the check unless the kernel itself can answer the call. */
void check_require_kernel(const struct call *call);

#endif
