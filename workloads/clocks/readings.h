/* What the checks of other clocks share with those of clock_gettime. */
#pragma once

#include "workloads/check/check.h"

extern const struct check clocks_check_order;

/* clock_gettime of `clock` by system call, in the width of `like`. Skips the check if that fails.
 */
struct call clocks_kernel_clock(const struct call *like, long clock);
