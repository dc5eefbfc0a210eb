/* The time64 calls of 32-bit workers. These macros switch libc's functions for a whole file. */
#undef _FILE_OFFSET_BITS
#undef _TIME_BITS
#define _FILE_OFFSET_BITS 64
#define _TIME_BITS 64

#include <time.h>

#include "workloads/clocks/calls.h"

#ifndef SYS_clock_gettime64
#define SYS_clock_gettime64 NO_SYSCALL
#define SYS_clock_getres_time64 NO_SYSCALL
#endif

CLOCK_LOOPS(gettime64, clock_gettime, SYS_clock_gettime64)
CLOCK_LOOPS(getres64, clock_getres, SYS_clock_getres_time64)

static struct obstacle require_wide_libc(struct call *call)
{
    if (call->path == PATH_LIBC && sizeof(time_t) < sizeof(int64_t))
        return (struct obstacle){REASON_NOT_IN_LIBC, "this libc has no 64-bit time"};
    return clocks_require_known(call);
}

static const struct check_spec gettime_spec = {clocks_gettime_checks, (void *)clock_gettime,
                                               .roles = {ARGUMENT_NUMBER, ARGUMENT_REQUIRED}};
static const struct check_spec getres_spec = {clocks_getres_checks, (void *)clock_getres,
                                              .roles = {ARGUMENT_NUMBER, ARGUMENT_OPTIONAL}};

const struct workload clocks_gettime64 = {
    .function = "clock_gettime64",
    .syscall_number = SYS_clock_gettime64,
    .loops = {gettime64_libc, gettime64_vdso, gettime64_syscall, gettime64_inline},
    .set_up = require_wide_libc,
    .explain = clocks_explain,
    .is_right = clocks_is_right,
    .resolution_ns = clocks_resolution_ns,
    .offset_s = clocks_offset_s,
    .reading = clocks_reading,
    .opt_in_word = clocks_opt_in_word,
    .checks = &gettime_spec,
};

const struct workload clocks_getres64 = {
    .function = "clock_getres_time64",
    .syscall_number = SYS_clock_getres_time64,
    .loops = {getres64_libc, getres64_vdso, getres64_syscall, getres64_inline},
    .set_up = require_wide_libc,
    .explain = clocks_explain,
    .is_right = clocks_is_right,
    .opt_in_word = clocks_opt_in_word,
    .checks = &getres_spec,
};
