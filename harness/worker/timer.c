#include "harness/worker/timer.h"

#include <stdlib.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "harness/worker/channel.h"
#include "workloads/arch/counter.h"

enum { CALIBRATION_NS = 20000000, TRIALS = 256 };
/* The longest batches take about a millisecond, which a clock with a longer step cannot time. */
enum { LONGEST_STEP_NS = 100000 };

/* The instruction itself where there is one, since a preloaded library can replace syscall(). */
static long read_clock(long number, clockid_t clock, void *time)
{
    if (!ARCH_HAS_INLINE_SYSCALL)
        return syscall(number, clock, time);
    const long result = arch_syscall(number, clock, (long)time, 0);
    if (result != 0)
        errno = (int)-result;
    return result;
}

uint64_t timer_clock_ns(clockid_t clock)
{
#ifdef SYS_clock_gettime
    long time[2] = {0};
    const long result = read_clock(SYS_clock_gettime, clock, time);
#else
    int64_t time[2] = {0};
    const long result = read_clock(SYS_clock_gettime64, clock, time);
#endif
    worker_require(result == 0, "read a clock by system call");
    return (uint64_t)time[0] * 1000000000 + (uint64_t)time[1];
}

uint64_t timer_raw_ns(void)
{
    return timer_clock_ns(CLOCK_MONOTONIC_RAW);
}

static __attribute__((noinline)) uint64_t
time_passes(enum timer_kind timer, const struct call *call, uint32_t count, long *result)
{
    call_before_batch(call, count);
    const uint64_t start = timer_read(timer);
    *result = call->loop(call, count);
    return timer_read(timer) - start;
}

uint64_t timer_time_loop(enum timer_kind timer, const struct call *call, uint32_t count,
                         long *result)
{
    uint64_t ticks = 0;
    do {
        const uint32_t passes = call_passes_at_once(call, count);
        ticks += time_passes(timer, call, passes, result);
        count -= passes;
    } while (count);
    return ticks;
}

static int ascending(const void *a, const void *b)
{
    const uint64_t left = *(const uint64_t *)a, right = *(const uint64_t *)b;
    return (left > right) - (left < right);
}

uint64_t worker_median(uint64_t *values, size_t count)
{
    qsort(values, count, sizeof *values, ascending);
    return values[count / 2];
}

/* A mean, since a coarse timer reads 0 or one step; the slowest tenth may hold interrupts. */
static double empty_cost(enum timer_kind timer)
{
    enum { KEPT = TRIALS * 9 / 10 };
    uint64_t spans[TRIALS], sum = 0;
    for (size_t i = 0; i < TRIALS; i++) {
        const uint64_t start = timer_read(timer);
        spans[i] = timer_read(timer) - start;
    }
    worker_median(spans, TRIALS);
    for (size_t i = 0; i < KEPT; i++)
        sum += spans[i];
    return (double)sum / KEPT;
}

/*
 * Many counters advance by more than one tick at a time. Over waits of every length, the step is
 * the usual gap between the spans that occur.
 */
static double step_of(enum timer_kind timer)
{
    uint64_t spans[TRIALS], gaps[TRIALS];
    for (uint32_t i = 0; i < TRIALS; i++) {
        const uint64_t start = timer_read(timer);
        for (uint32_t wait = 0; wait < 2 * i; wait++)
            __asm__ volatile("");
        spans[i] = timer_read(timer) - start;
    }
    worker_median(spans, TRIALS);
    size_t gap_count = 0;
    for (size_t i = 1; i < TRIALS; i++)
        if (spans[i] != spans[i - 1])
            gaps[gap_count++] = spans[i] - spans[i - 1];
    if (gap_count)
        return (double)worker_median(gaps, gap_count);
    const uint64_t start = timer_read(timer);
    uint64_t next;
    while ((next = timer_read(timer)) == start)
        continue;
    return (double)(next - start);
}

/* Few spans hold a step of a coarse clock, so one interruption can pass for the usual gap. */
static double usable_clock_step_ns(void)
{
    const double usual = step_of(TIMER_SYSCALL);
    const double least = (double)counter_clock_step_ns(timer_raw_ns);
    const double step = usual < least ? usual : least;
    if (step > LONGEST_STEP_NS)
        worker_give_up(REPLY_REFUSED, NO_ROW,
                       "it has no usable CPU counter, and the kernel's clock moves in steps of "
                       "%.2g ms, too coarse to time calls: choose a finer clocksource in "
                       "/sys/devices/system/clocksource/clocksource0",
                       step / 1e6);
    return step;
}

double timer_counter_tick_ns(void)
{
    const double hz = plan.head.timer == TIMER_COUNTER ? 1e3 * plan.head.timer_khz
                                                       : counter_hz(timer_raw_ns, CALIBRATION_NS);
    return hz > 0 ? 1e9 / hz : 0;
}

void timer_describe(enum timer_kind wanted, struct wire_description *description)
{
    const double hz = wanted == TIMER_COUNTER ? counter_hz(timer_raw_ns, CALIBRATION_NS) : 0;
    const enum timer_kind timer = hz > 0 ? TIMER_COUNTER : TIMER_SYSCALL;
    description->timer = timer;
    description->timer_hz = hz > 0 ? hz : 1e9;
    description->timer_cost_ticks = empty_cost(timer);
    description->timer_step_ticks = hz > 0 ? step_of(timer) : usable_clock_step_ns();
}
