/* The time64 calls of 32-bit workers. In a file of their own, since libc's names switch with these.
 */
#undef _FILE_OFFSET_BITS
#undef _TIME_BITS
#define _FILE_OFFSET_BITS 64
#define _TIME_BITS 64

#include <time.h>

#include "workloads/clocks.h"

#ifndef SYS_clock_gettime64
#define SYS_clock_gettime64 NO_SYSCALL
#define SYS_clock_getres_time64 NO_SYSCALL
#endif

CLOCK_LOOPS(gettime64, clock_gettime, SYS_clock_gettime64)
CLOCK_LOOPS(getres64, clock_getres, SYS_clock_getres_time64)

static const char *require_wide_libc(struct call *call)
{
    const bool narrow = call->path == PATH_LIBC && sizeof(time_t) < sizeof(int64_t);
    return narrow ? "this libc has no 64-bit time" : require_known_clock(call);
}

static bool timespec64_is_right(const struct call *call, long result)
{
    const struct timespec *time = call->output;
    const int64_t *raw = call->output;
    return result == 0 &&
           is_normalised(raw[0], call->path == PATH_LIBC ? time->tv_nsec : raw[1], 1000000000);
}

const struct family clock_gettime64_family = {
    .function = "clock_gettime64",
    .syscall_number = SYS_clock_gettime64,
    .loops = {gettime64_libc, gettime64_vdso, gettime64_syscall, gettime64_inline},
    .prepare = require_wide_libc,
    .explain = explain_clock_error,
    .is_right = timespec64_is_right,
    .resolution_ns = clock_resolution_ns,
};

const struct family clock_getres64_family = {
    .function = "clock_getres_time64",
    .syscall_number = SYS_clock_getres_time64,
    .loops = {getres64_libc, getres64_vdso, getres64_syscall, getres64_inline},
    .prepare = require_wide_libc,
    .explain = explain_clock_error,
    .is_right = timespec64_is_right,
};
