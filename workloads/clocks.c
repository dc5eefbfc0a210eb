/* clock_gettime, clock_getres, gettimeofday and time. */
#include "workloads/clocks.h"

#include <errno.h>
#include <sys/time.h>
#include <time.h>

/* The newest 32-bit architectures have only the time64 calls, and arm64 has no time(). */
#ifndef SYS_clock_gettime
#define SYS_clock_gettime NO_SYSCALL
#define SYS_clock_getres NO_SYSCALL
#endif
#ifndef SYS_gettimeofday
#define SYS_gettimeofday NO_SYSCALL
#endif
#ifndef SYS_time
#define SYS_time NO_SYSCALL
#endif

enum { NS_PER_SECOND = 1000000000, US_PER_SECOND = 1000000, NS_PER_US = 1000 };

CLOCK_LOOPS(gettime, clock_gettime, SYS_clock_gettime)
CLOCK_LOOPS(getres, clock_getres, SYS_clock_getres)

TIMED_LOOP(gettimeofday_libc, gettimeofday(output, NULL))
TIMED_LOOP(gettimeofday_entry, ((int (*)(void *, void *))entry)(output, NULL))
TIMED_LOOP(gettimeofday_syscall, syscall(SYS_gettimeofday, output, NULL))
TIMED_LOOP(gettimeofday_inline, arch_syscall(SYS_gettimeofday, (long)output, 0, 0))

TIMED_LOOP(time_libc, time(NULL))
TIMED_LOOP(time_entry, ((long (*)(long *))entry)(NULL))
TIMED_LOOP(time_syscall, syscall(SYS_time, NULL))
TIMED_LOOP(time_inline, arch_syscall(SYS_time, 0, 0, 0))

/* The kernel writes two longs, which a 32-bit libc with a 64-bit time_t widens. */
static bool timespec_is_right(const struct call *call, long result)
{
    const struct timespec *time = call->output;
    const long *raw = call->output;
    return result == 0 &&
           (call->path == PATH_LIBC ? is_normalised(time->tv_sec, time->tv_nsec, NS_PER_SECOND)
                                    : is_normalised(raw[0], raw[1], NS_PER_SECOND));
}

static bool timeval_is_right(const struct call *call, long result)
{
    const struct timeval *time = call->output;
    const long *raw = call->output;
    return result == 0 &&
           (call->path == PATH_LIBC ? is_normalised(time->tv_sec, time->tv_usec, US_PER_SECOND)
                                    : is_normalised(raw[0], raw[1], US_PER_SECOND));
}

static bool seconds_are_right(const struct call *call, long result)
{
    (void)call;
    return result >= 0;
}

const char *explain_clock_error(const struct call *call, int error)
{
    const long clock = call->argument;
    if (error == EINVAL && (clock == CLOCK_REALTIME_ALARM || clock == CLOCK_BOOTTIME_ALARM))
        return "the ALARM clocks need an RTC that can wake the machine (EINVAL)";
    if (error == ENODEV && clock >= FIRST_AUX_CLOCK)
        return "this AUX clock is not enabled in /sys/kernel/time/aux_clocks (ENODEV)";
    return NULL;
}

static int64_t resolution_of(long clock)
{
    struct timespec step;
    if (clock_getres((clockid_t)clock, &step) != 0)
        return 0;
    return (int64_t)step.tv_sec * NS_PER_SECOND + step.tv_nsec;
}

/* By system call: the vDSO gives a resolution for the AUX clocks even where they are not built. */
static bool kernel_knows_clock(long clock)
{
    return SYS_clock_getres == NO_SYSCALL || syscall(SYS_clock_getres, clock, NULL) == 0 ||
           errno != EINVAL;
}

const char *require_known_clock(struct call *call)
{
    const bool known = call->argument < FIRST_AUX_CLOCK || kernel_knows_clock(call->argument);
    return known ? NULL : "this kernel has no AUX clocks";
}

int64_t clock_resolution_ns(const struct call *call)
{
    return resolution_of(call->argument);
}

static int64_t gettimeofday_resolution_ns(const struct call *call)
{
    (void)call;
    const int64_t step = resolution_of(CLOCK_REALTIME);
    return step > NS_PER_US ? step : NS_PER_US;
}

static int64_t time_resolution_ns(const struct call *call)
{
    (void)call;
    return NS_PER_SECOND;
}

const struct family clock_gettime_family = {
    .function = "clock_gettime",
    .syscall_number = SYS_clock_gettime,
    .loops = {gettime_libc, gettime_vdso, gettime_syscall, gettime_inline},
    .prepare = require_known_clock,
    .explain = explain_clock_error,
    .is_right = timespec_is_right,
    .resolution_ns = clock_resolution_ns,
};

const struct family clock_getres_family = {
    .function = "clock_getres",
    .syscall_number = SYS_clock_getres,
    .loops = {getres_libc, getres_vdso, getres_syscall, getres_inline},
    .prepare = require_known_clock,
    .explain = explain_clock_error,
    .is_right = timespec_is_right,
};

const struct family gettimeofday_family = {
    .function = "gettimeofday",
    .syscall_number = SYS_gettimeofday,
    .loops = {gettimeofday_libc, gettimeofday_entry, gettimeofday_syscall,
              gettimeofday_inline, [PATH_VSYSCALL] = gettimeofday_entry},
    .vsyscall_address = ARCH_VSYSCALL_PAGE,
    .is_right = timeval_is_right,
    .resolution_ns = gettimeofday_resolution_ns,
};

const struct family time_family = {
    .function = "time",
    .syscall_number = SYS_time,
    .loops = {time_libc, time_entry, time_syscall, time_inline, [PATH_VSYSCALL] = time_entry},
    .vsyscall_address = ARCH_VSYSCALL_PAGE + 0x400,
    .is_right = seconds_are_right,
    .resolution_ns = time_resolution_ns,
};
