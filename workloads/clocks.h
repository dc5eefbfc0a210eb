/* What clock_gettime and clock_getres share between the native and the 64-bit time layouts. */
#ifndef WORKLOADS_CLOCKS_H
#define WORKLOADS_CLOCKS_H

#include "workloads/family.h"

typedef int (*clock_function)(int clock, void *time);

/* Defines the four loops of a function that takes a clock and fills a timespec. */
#define CLOCK_LOOPS(name, libc_function, number)                                                   \
    TIMED_LOOP(name##_libc, libc_function((clockid_t)argument, output))                            \
    TIMED_LOOP(name##_vdso, ((clock_function)entry)((int)argument, output))                        \
    TIMED_LOOP(name##_syscall, syscall(number, argument, output))                                  \
    TIMED_LOOP(name##_inline, arch_syscall(number, argument, (long)output, 0))

static inline bool is_normalised(int64_t seconds, int64_t fraction, int64_t per_second)
{
    return seconds >= 0 && fraction >= 0 && fraction < per_second;
}

const char *require_known_clock(struct call *call);
const char *explain_clock_error(const struct call *call, int error);
int64_t clock_resolution_ns(const struct call *call);

#endif
