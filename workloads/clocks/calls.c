/* clock_gettime, clock_getres, gettimeofday, time and timespec_get. */
#include "workloads/clocks/calls.h"

#include <errno.h>
#include <sys/time.h>

#include "workloads/libc.h"
#include "workloads/registry.h"

/* The newest 32-bit architectures have only the time64 calls, and arm64 has no time(). */
#ifndef SYS_clock_getres
#define SYS_clock_getres NO_SYSCALL
#endif
#ifndef SYS_gettimeofday
#define SYS_gettimeofday NO_SYSCALL
#endif
#ifndef SYS_time
#define SYS_time NO_SYSCALL
#endif

CLOCK_LOOPS(gettime, clock_gettime, CLOCKS_SYS_GETTIME)
CLOCK_LOOPS(getres, clock_getres, SYS_clock_getres)

TIMED_LOOP(gettimeofday_libc, gettimeofday(output, NULL))
TIMED_LOOP(gettimeofday_entry, ARCH_VDSO_CALL(int (*)(void *, void *), entry, output, NULL))
TIMED_LOOP(gettimeofday_syscall, syscall(SYS_gettimeofday, output, NULL))
TIMED_LOOP(gettimeofday_inline, arch_syscall(SYS_gettimeofday, (long)output, 0, 0))

TIMED_LOOP(time_libc, time(NULL))
TIMED_LOOP(time_entry, ARCH_VDSO_CALL(long (*)(long *), entry, NULL))
TIMED_LOOP(time_syscall, syscall(SYS_time, NULL))
TIMED_LOOP(time_inline, arch_syscall(SYS_time, 0, 0, 0))

/* It returns its base, or 0 for an error. */
TIMED_LOOP(timespec_get_libc, timespec_get(output, TIME_UTC) - TIME_UTC)

/* The kernel writes two longs or two 64-bit words; a 32-bit libc pads its nanoseconds instead. */
struct split_time clocks_decode(const struct call *call, long result)
{
    const bool by_libc = call->path == PATH_LIBC;
    const struct timeval *timeval = call->output;
    const struct timespec *timespec = call->output;
    const int64_t *words = call->output;
    const long *longs = call->output;
    if (call->of->workload == &clocks_time)
        return (struct split_time){result, 0, 1};
    if (call->of->workload == &clocks_gettimeofday)
        return by_libc ? (struct split_time){timeval->tv_sec, timeval->tv_usec, CLOCKS_US_PER_S}
                       : (struct split_time){longs[0], longs[1], CLOCKS_US_PER_S};
    if (call->of->traits.flags & TRAIT_TIME64)
        return (struct split_time){words[0], by_libc ? (int32_t)words[1] : words[1],
                                   CLOCKS_NS_PER_S};
    return by_libc ? (struct split_time){timespec->tv_sec, timespec->tv_nsec, CLOCKS_NS_PER_S}
                   : (struct split_time){longs[0], longs[1], CLOCKS_NS_PER_S};
}

/* Unsigned, so that the reading of a call that failed does not overflow. */
int64_t clocks_reading(const struct call *call, long result)
{
    const struct split_time time = clocks_decode(call, result);
    const uint64_t unit_ns = time.per_second == CLOCKS_US_PER_S ? CLOCKS_NS_PER_US : 1;
    return (int64_t)((uint64_t)time.seconds * CLOCKS_NS_PER_S + (uint64_t)time.fraction * unit_ns);
}

bool clocks_is_right(const struct call *call, long result)
{
    const struct split_time time = clocks_decode(call, result);
    return (result == 0 || call->of->workload == &clocks_time) && time.seconds >= 0 &&
           time.fraction >= 0 && time.fraction < time.per_second;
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

/* By system call: the vDSO gives a resolution for the AUX clocks even where they are not built. */
struct obstacle clocks_require_known(struct call *call)
{
    if (call->argument >= CLOCKS_FIRST_AUX && SYS_clock_getres != NO_SYSCALL &&
        syscall(SYS_clock_getres, call->argument, NULL) != 0 && errno == EINVAL)
        return (struct obstacle){REASON_NOT_IN_KERNEL, "this kernel has no AUX clocks"};
    return NO_OBSTACLE;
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

/* The clock's step, or the unit to which gettimeofday and time truncate it. */
int64_t clocks_resolution_ns(const struct call *call)
{
    if (call->of->workload == &clocks_time)
        return CLOCKS_NS_PER_S;
    struct timespec step = {0};
    const int64_t ns = clock_getres((clockid_t)call->argument, &step) == 0
                           ? (int64_t)step.tv_sec * CLOCKS_NS_PER_S + step.tv_nsec
                           : 0;
    return call->of->workload == &clocks_gettimeofday && ns < CLOCKS_NS_PER_US ? CLOCKS_NS_PER_US
                                                                               : ns;
}

/* False if the call fails. */
static bool read_seconds(const struct call *call, double *seconds)
{
    call_reset(call);
    const long result = call_run(call, 1);
    const bool right = call_is_right(call, result);
    const struct split_time time = clocks_decode(call, result);
    *seconds = (double)time.seconds + (double)time.fraction / (double)time.per_second;
    return right;
}

/* time() truncates, and may show the last tick or the precise time, depending on the libc. */
static double offset_once(const struct call *call, const struct call *kernel)
{
    const bool truncates = call->of->workload == &clocks_time;
    struct call lower = *kernel;
    lower.argument = truncates ? CLOCK_REALTIME_COARSE : kernel->argument;
    double before, value, after;
    if (!read_seconds(&lower, &before) || !read_seconds(call, &value) ||
        !read_seconds(kernel, &after))
        return 0;
    if (truncates)
        before = (double)(int64_t)before;
    return value < before ? value - before : value > after ? value - after : 0;
}

const struct workload_case *clocks_gettime_like(const struct call *call)
{
    const struct workload *workload = call->of->workload;
    const bool is_gettime = workload == &clocks_gettime || workload == &clocks_gettime64;
    return is_gettime ? call->of : registry_find("clock-gettime-realtime");
}

/* The least of a few, so that a step of the wall clock between two readings does not count. */
double clocks_offset_s(const struct call *call)
{
    enum { TRIES = 3 };
    /* The instruction itself where there is one, since a preloaded library can replace syscall().
     */
    const enum path path = ARCH_HAS_INLINE_SYSCALL ? PATH_INLINE : PATH_SYSCALL;
    struct call kernel;
    if (call_bind(&kernel, clocks_gettime_like(call), path, call->output).text)
        return 0;
    double least = offset_once(call, &kernel);
    for (int i = 1; i < TRIES; i++) {
        const double offset = offset_once(call, &kernel);
        least = offset * offset < least * least ? offset : least;
    }
    call_tear_down(&kernel);
    return least;
}

extern const struct check clocks_check_order, clocks_check_forwards, clocks_check_migration,
    clocks_check_resolution, clocks_check_timezone, clocks_check_stored, clocks_check_ids,
    clocks_check_timens_shift, clocks_check_seccomp, clocks_check_preload;

#define CHECKS_OF_ORDER &clocks_check_order, &clocks_check_forwards, &clocks_check_migration
#define CHECKS_OF_SANDBOX &clocks_check_timens_shift, &check_timens_entry, &clocks_check_seccomp

const struct check *const clocks_gettime_checks[] = {
    &check_result,     &check_symbol_version, CHECKS_OF_ORDER,       &check_skew, &check_pointers,
    &clocks_check_ids, CHECKS_OF_SANDBOX,     &clocks_check_preload, NULL};
const struct check *const clocks_getres_checks[] = {
    &check_result,
    &check_symbol_version,
    &clocks_check_resolution,
    &check_pointers,
    &clocks_check_ids,
    &clocks_check_seccomp,
    NULL,
};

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

static const struct check_spec timespec_get_spec = {.checks =
                                                        CHECK_LIST(&check_result, CHECKS_OF_ORDER)};

const struct workload clocks_gettime = {
    .function = "clock_gettime",
    .syscall_number = CLOCKS_SYS_GETTIME,
    .loops = {gettime_libc, gettime_vdso, gettime_syscall, gettime_inline},
    .set_up = clocks_require_known,
    .explain = clocks_explain,
    .is_right = clocks_is_right,
    .resolution_ns = clocks_resolution_ns,
    .offset_s = clocks_offset_s,
    .reading = clocks_reading,
    .opt_in_word = clocks_opt_in_word,
    .checks = &gettime_spec,
};

const struct workload clocks_getres = {
    .function = "clock_getres",
    .syscall_number = SYS_clock_getres,
    .loops = {getres_libc, getres_vdso, getres_syscall, getres_inline},
    .set_up = clocks_require_known,
    .explain = clocks_explain,
    .is_right = clocks_is_right,
    .opt_in_word = clocks_opt_in_word,
    .checks = &getres_spec,
};

const struct workload clocks_gettimeofday = {
    .function = "gettimeofday",
    .syscall_number = SYS_gettimeofday,
    .loops = {gettimeofday_libc, gettimeofday_entry, gettimeofday_syscall,
              gettimeofday_inline, [PATH_VSYSCALL] = gettimeofday_entry},
    .vsyscall_address = ARCH_VSYSCALL_PAGE,
    .is_right = clocks_is_right,
    .resolution_ns = clocks_resolution_ns,
    .offset_s = clocks_offset_s,
    .reading = clocks_reading,
    .checks = &gettimeofday_spec,
};

const struct workload clocks_time = {
    .function = "time",
    .syscall_number = SYS_time,
    .loops = {time_libc, time_entry, time_syscall, time_inline, [PATH_VSYSCALL] = time_entry},
    .vsyscall_address = ARCH_VSYSCALL_PAGE + 0x400,
    .is_right = clocks_is_right,
    .resolution_ns = clocks_resolution_ns,
    .offset_s = clocks_offset_s,
    .reading = clocks_reading,
#ifdef LIBC_IS_MUSL
    /* musl builds time() on clock_gettime(CLOCK_REALTIME). */
    .path_traits = {[PATH_LIBC] = TRAIT_READS_CLOCKSOURCE},
#endif
    .checks = &time_spec,
};

const struct workload clocks_timespec_get = {
    .loops = {timespec_get_libc},
    .is_right = clocks_is_right,
    .resolution_ns = clocks_resolution_ns,
    .offset_s = clocks_offset_s,
    .reading = clocks_reading,
    .checks = &timespec_get_spec,
};
