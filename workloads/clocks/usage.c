/* clock, times and getrusage, which give the CPU time of the process in units of their own. */
#include <errno.h>
#include <sys/resource.h>
#include <sys/times.h>

#include "workloads/check/invoke.h"
#include "workloads/clocks/calls.h"
#include "workloads/clocks/readings.h"

enum { UNWRITTEN = -1 };

TIMED_LOOP(clock_libc, clock())

TIMED_LOOP(times_libc, times(output))
TIMED_LOOP(times_syscall, syscall(SYS_times, output))
TIMED_LOOP(times_inline, arch_syscall(SYS_times, (long)output, 0, 0))

TIMED_LOOP(getrusage_libc, getrusage(RUSAGE_SELF, output))
TIMED_LOOP(getrusage_syscall, syscall(SYS_getrusage, RUSAGE_SELF, output))
TIMED_LOOP(getrusage_inline, arch_syscall(SYS_getrusage, RUSAGE_SELF, (long)output, 0))

/*
 * times() returns a count of ticks that wraps, and so may look like any errno. It has failed only
 * if it wrote nothing. Then libc gives -errno, which glibc turns from -1 into 0.
 */
static __attribute__((noinline)) long times_loop(const struct call *call, uint32_t count)
{
    static const timed_loop loops[] = {
        [PATH_LIBC] = times_libc, [PATH_SYSCALL] = times_syscall, [PATH_INLINE] = times_inline};
    struct tms *spent = call->output;
    spent->tms_utime = UNWRITTEN;
    const long result = loops[call->path](call, count);
    if (!count || spent->tms_utime != UNWRITTEN)
        return 0;
    if (call->path != PATH_LIBC)
        return result;
    errno = result < 0 ? (int)-result : EPERM;
    return -1;
}

static int64_t unit_ns(const struct call *call)
{
    if (call->of->workload == &clocks_times)
        return CLOCKS_NS_PER_S / sysconf(_SC_CLK_TCK);
    return call->of->workload == &clocks_clock ? CLOCKS_NS_PER_S / CLOCKS_PER_SEC
                                               : CLOCKS_NS_PER_US;
}

/* In the call's unit; negative if it is not a time. */
struct cpu_time {
    int64_t user, system;
};

static int64_t microseconds(int64_t seconds, int64_t fraction)
{
    const bool normalised =
        seconds >= 0 && seconds <= INT32_MAX && fraction >= 0 && fraction < CLOCKS_US_PER_S;
    return normalised ? seconds * CLOCKS_US_PER_S + fraction : -1;
}

/* The kernel's timeval is two longs, even where that of a 32-bit libc is wider. */
static struct cpu_time decode(const struct call *call, long result)
{
    const struct tms *ticks = call->output;
    const struct rusage *usage = call->output;
    const long *longs = call->output;
    if (call->of->workload == &clocks_clock)
        return (struct cpu_time){result, 0};
    if (call->of->workload == &clocks_times)
        return (struct cpu_time){ticks->tms_utime, ticks->tms_stime};
    if (call->path == PATH_LIBC)
        return (struct cpu_time){microseconds(usage->ru_utime.tv_sec, usage->ru_utime.tv_usec),
                                 microseconds(usage->ru_stime.tv_sec, usage->ru_stime.tv_usec)};
    return (struct cpu_time){microseconds(longs[0], longs[1]), microseconds(longs[2], longs[3])};
}

static bool is_time(const struct call *call, long result)
{
    const struct cpu_time time = decode(call, result);
    return (result == 0 || call->of->workload == &clocks_clock) && time.user >= 0 &&
           time.system >= 0;
}

/* Unsigned, so that the reading of a call that failed does not overflow. */
static int64_t reading_ns(const struct call *call, long result)
{
    const struct cpu_time time = decode(call, result);
    return (int64_t)(((uint64_t)time.user + (uint64_t)time.system) * (uint64_t)unit_ns(call));
}

static int64_t checked_ns(const struct call *call)
{
    call_reset(call);
    const long result = invoke_loop(call);
    if (result < 0 || !call_is_right(call, result))
        check_fail("returned %s, or an impossible value", invoke_text(result));
    return call->of->workload->reading(call, result);
}

/* Elsewhere the kernel scales user and system time so that they add up to the scheduler's. */
#if defined(__powerpc__) || defined(__s390__)
enum { MAY_ACCOUNT_NATIVELY = true };
#else
enum { MAY_ACCOUNT_NATIVELY = false };
#endif

/* User and system time are each rounded down. The check lasts until a reading of 0 would fail. */
static void run_order(const struct check_subject *subject)
{
    const struct call *call = &subject->call;
    const bool has_parts = call->of->workload != &clocks_clock;
    if (has_parts && MAY_ACCOUNT_NATIVELY)
        check_skip("this architecture may count user and system time apart from the scheduler");
    const struct call kernel = clocks_kernel_clock(call, CLOCK_PROCESS_CPUTIME_ID);
    const int64_t slack = (has_parts ? 2 : 1) * unit_ns(call);
    int64_t before;
    do {
        before = checked_ns(&kernel);
        const int64_t value = checked_ns(call), after = checked_ns(&kernel);
        if (value <= before - slack || value > after)
            check_fail("read %lld ns between the kernel's %lld and %lld", (long long)value,
                       (long long)before, (long long)after);
    } while (check_time_remains() || before < 2 * slack);
}

static const struct check check_order = {"order", PATHS_DEFAULT, CHECK_TIMED, .run = run_order};
static const struct check_spec checks = {.checks = CHECK_LIST(&check_result, &check_order)};

#define CPU_TIME_OPERATIONS                                                                        \
    .is_right = is_time, .resolution_ns = unit_ns, .reading = reading_ns, .checks = &checks

const struct workload clocks_clock = {.loops = {clock_libc}, CPU_TIME_OPERATIONS};

const struct workload clocks_times = {
    .function = "times",
    .syscall_number = SYS_times,
    .loops = {times_loop, [PATH_SYSCALL] = times_loop, [PATH_INLINE] = times_loop},
    CPU_TIME_OPERATIONS,
};

const struct workload clocks_getrusage = {
    .function = "getrusage",
    .syscall_number = SYS_getrusage,
    .loops = {getrusage_libc, [PATH_SYSCALL] = getrusage_syscall, [PATH_INLINE] = getrusage_inline},
    CPU_TIME_OPERATIONS,
};
