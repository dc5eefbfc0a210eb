/* Single calls with any arguments, alike on every path. These end the check when they cannot. */
#ifndef WORKLOADS_VERIFY_INVOKE_H
#define WORKLOADS_VERIFY_INVOKE_H

#include "workloads/verify/check.h"

enum { NS_PER_SECOND = 1000000000 };

/* With an output buffer of its own. Skips the check where this process lacks the path. */
struct call bound_call(const struct bench_case *of, enum path path);

/* The call's result, or minus its errno. */
long invoke(const struct call *call, long first, long second, long third);
/* The same, with the case's own arguments and the call's output buffer. */
long invoke_plainly(const struct call *call);
/* Words for such a result, good until the next but one. */
const char *result_text(long result);

/* A clock or its resolution, in ns. An error or a value that is not normalised fails the check. */
int64_t read_ns(const struct call *call);

/* Skips the check unless at least `wanted` CPUs are allowed; gives their number. */
unsigned require_cpus(unsigned wanted);
/* Pins this thread to the one whose turn it is, round and round, and gives the CPU's number. */
unsigned move_to_cpu(unsigned turn);

#endif
