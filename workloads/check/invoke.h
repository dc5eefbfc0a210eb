/* Single calls, alike on every path. These end the check when they cannot be made. */
#pragma once

#include <limits.h>

#include "workloads/check/check.h"

/* With an output buffer of its own. Skips the check where this process lacks the path. */
struct call invoke_bind(const struct workload_case *of, enum path path);

/* Each gives the call's result, or minus its errno. This one makes a pass of the timed loop. */
long invoke_loop(const struct call *call);
long invoke(const struct call *call, long first, long second, long third);
/* Catches SIGSEGV, and then gives INVOKE_SEGFAULT. */
long invoke_or_fault(const struct call *call, const long arguments[CHECK_ARGUMENTS]);
#define INVOKE_SEGFAULT LONG_MIN

/* Words for such a result, good until the next but one. */
const char *invoke_text(long result);

/* The errno of the same case made as a system call; 0 if it works or there is no such call. */
int invoke_kernel_error(const struct call *call);
/* Skips the check unless the kernel itself can answer the call. */
void invoke_require_kernel(const struct call *call);
