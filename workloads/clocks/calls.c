/* clock_gettime, clock_getres, gettimeofday and time. */
#include "workloads/clocks/calls.h"

#include <errno.h>
#include <sys/time.h>
#include <time.h>

#include "workloads/libc.h"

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

enum { US_PER_SECOND = 1000000, NS_PER_US = 1000 };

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
    return result == 0 && (call->path == PATH_LIBC
                               ? clocks_is_normalised(time->tv_sec, time->tv_nsec, CLOCKS_NS_PER_S)
                               : clocks_is_normalised(raw[0], raw[1], CLOCKS_NS_PER_S));
}

static bool timeval_is_right(const struct call *call, long result)
{
    const struct timeval *time = call->output;
    const long *raw = call->output;
    return result == 0 && (call->path == PATH_LIBC
                               ? clocks_is_normalised(time->tv_sec, time->tv_usec, US_PER_SECOND)
                               : clocks_is_normalised(raw[0], raw[1], US_PER_SECOND));
}

static bool seconds_are_right(const struct call *call, long result)
{
    (void)call;
    return result >= 0;
}

const char *clocks_explain(const struct call *call, int error)
{
    const long clock = call->argument;
    if (error == EINVAL && (clock == CLOCK_REALTIME_ALARM || clock == CLOCK_BOOTTIME_ALARM))
        return "the ALARM clocks need an RTC that can wake the machine (EINVAL)";
    if (error == ENODEV && clock >= CLOCKS_FIRST_AUX)
        return "this AUX clock is not enabled in /sys/kernel/time/aux_clocks (ENODEV)";
    return NULL;
}

static int64_t resolution_of(long clock)
{
    struct timespec step;
    if (clock_getres((clockid_t)clock, &step) != 0)
        return 0;
    return (int64_t)step.tv_sec * CLOCKS_NS_PER_S + step.tv_nsec;
}

/* By system call: the vDSO gives a resolution for the AUX clocks even where they are not built. */
static bool kernel_knows_clock(long clock)
{
    return SYS_clock_getres == NO_SYSCALL || syscall(SYS_clock_getres, clock, NULL) == 0 ||
           errno != EINVAL;
}

struct obstacle clocks_require_known(struct call *call)
{
    if (call->argument < CLOCKS_FIRST_AUX || kernel_knows_clock(call->argument))
        return NO_OBSTACLE;
    return (struct obstacle){REASON_NOT_IN_KERNEL, "this kernel has no AUX clocks"};
}

/*
 * The first AUX clock always has rows, so that a kernel that loses these clocks is noticed. This
 * asks sysfs, since a sandbox may kill for clock_getres, and that would cost the whole listing.
 */
const char *clocks_opt_in_word(const struct workload_case *of)
{
    const bool usual =
        of->argument <= CLOCKS_FIRST_AUX || access("/sys/kernel/time/aux_clocks", F_OK) == 0;
    return usual ? NULL : "aux";
}

int64_t clocks_resolution_ns(const struct call *call)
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
    return CLOCKS_NS_PER_S;
}

extern const struct check clocks_check_order, clocks_check_forwards, clocks_check_migration,
    clocks_check_resolution, clocks_check_timezone, clocks_check_stored, clocks_check_ids,
    clocks_check_timens_shift, clocks_check_seccomp, clocks_check_preload;

#define CHECKS_OF_ORDER &clocks_check_order, &clocks_check_forwards, &clocks_check_migration
#define CHECKS_OF_SANDBOX &clocks_check_timens_shift, &check_timens_entry, &clocks_check_seccomp

const struct check *const clocks_gettime_checks[] = {
    &check_result,     &check_symbol_version, CHECKS_OF_ORDER,       &check_pointers,
    &clocks_check_ids, CHECKS_OF_SANDBOX,     &clocks_check_preload, NULL};
const struct check *const clocks_getres_checks[] = {&check_result,
                                                    &check_symbol_version,
                                                    &clocks_check_resolution,
                                                    &check_pointers,
                                                    &clocks_check_ids,
                                                    &clocks_check_seccomp,
                                                    NULL};

static const struct check_spec gettime_spec = {clocks_gettime_checks, (void *)clock_gettime,
                                               .roles = {ARGUMENT_NUMBER, ARGUMENT_REQUIRED}};
static const struct check_spec getres_spec = {clocks_getres_checks, (void *)clock_getres,
                                              .roles = {ARGUMENT_NUMBER, ARGUMENT_OPTIONAL}};

/* POSIX gives libc's gettimeofday no NULL time and no time zone. */
static const struct check_spec gettimeofday_spec = {
    CHECK_LIST(&check_result, &check_symbol_version, CHECKS_OF_ORDER, &clocks_check_timezone,
               &check_pointers, CHECKS_OF_SANDBOX),
    (void *)gettimeofday,
    .roles = {ARGUMENT_OPTIONAL, ARGUMENT_OPTIONAL},
    .libc_roles = {ARGUMENT_NON_NULL},
};

static const struct check_spec time_spec = {
    CHECK_LIST(&check_result, &check_symbol_version, CHECKS_OF_ORDER, &clocks_check_stored,
               &check_pointers, CHECKS_OF_SANDBOX),
    (void *)time,
    .roles = {ARGUMENT_OPTIONAL},
    .returns = RETURNS_LONG,
    .bad_pointer_ends_asan = true,
};

const struct workload clocks_gettime = {
    .function = "clock_gettime",
    .syscall_number = SYS_clock_gettime,
    .loops = {gettime_libc, gettime_vdso, gettime_syscall, gettime_inline},
    .set_up = clocks_require_known,
    .explain = clocks_explain,
    .is_right = timespec_is_right,
    .resolution_ns = clocks_resolution_ns,
    .opt_in_word = clocks_opt_in_word,
    .checks = &gettime_spec,
};

const struct workload clocks_getres = {
    .function = "clock_getres",
    .syscall_number = SYS_clock_getres,
    .loops = {getres_libc, getres_vdso, getres_syscall, getres_inline},
    .set_up = clocks_require_known,
    .explain = clocks_explain,
    .is_right = timespec_is_right,
    .opt_in_word = clocks_opt_in_word,
    .checks = &getres_spec,
};

const struct workload clocks_gettimeofday = {
    .function = "gettimeofday",
    .syscall_number = SYS_gettimeofday,
    .loops = {gettimeofday_libc, gettimeofday_entry, gettimeofday_syscall,
              gettimeofday_inline, [PATH_VSYSCALL] = gettimeofday_entry},
    .vsyscall_address = ARCH_VSYSCALL_PAGE,
    .is_right = timeval_is_right,
    .resolution_ns = gettimeofday_resolution_ns,
    .checks = &gettimeofday_spec,
};

const struct workload clocks_time = {
    .function = "time",
    .syscall_number = SYS_time,
    .loops = {time_libc, time_entry, time_syscall, time_inline, [PATH_VSYSCALL] = time_entry},
    .vsyscall_address = ARCH_VSYSCALL_PAGE + 0x400,
    .is_right = seconds_are_right,
    .resolution_ns = time_resolution_ns,
#ifdef LIBC_IS_MUSL
    /* musl builds time() on clock_gettime(CLOCK_REALTIME). */
    .path_traits = {[PATH_LIBC] = TRAIT_READS_CLOCKSOURCE},
#endif
    .checks = &time_spec,
};
