#include "workloads/crossing.h"

#include <errno.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <sys/resource.h>

/* Another task that takes the CPU adds switches, so a count that is off is taken again. */
enum { PASSES = 256, WARM_PASSES = 8, TRIES = 3 };
static const double tolerance = 0.05;

/* These give the count so far. The usage has been read before, so a failure need not be told. */
static long faults(const struct call *call)
{
    (void)call;
    struct rusage own = {0};
    getrusage(RUSAGE_THREAD, &own);
    return own.ru_minflt + own.ru_majflt;
}

static long signals(const struct call *call)
{
    return call->of->workload->signals_handled();
}

static long switches(const struct call *call)
{
    (void)call;
    struct rusage threads = {0}, children = {0};
    getrusage(RUSAGE_SELF, &threads);
    getrusage(RUSAGE_CHILDREN, &children);
    return threads.ru_nvcsw + threads.ru_nivcsw + children.ru_nvcsw + children.ru_nivcsw;
}

static double cpu_ms(void)
{
    struct rusage own = {0};
    getrusage(RUSAGE_THREAD, &own);
    return (double)(own.ru_utime.tv_sec + own.ru_stime.tv_sec) * 1e3 +
           (double)(own.ru_utime.tv_usec + own.ru_stime.tv_usec) / 1e3;
}

static const struct crossing_counter {
    long (*read)(const struct call *call);
    const char *what;
    bool spans_set_up; /* a child's count is added only when it has been reaped */
    /* A time slice that ends amid a round trip adds two switches, which shows under emulation. */
    int spare_per_cpu_ms;
} counters[CROSSING_VMEXIT + 1] = {
    [CROSSING_FAULT] = {faults, .what = "page faults"},
    [CROSSING_SIGNAL] = {signals, .what = "signals"},
    [CROSSING_SWITCH] = {switches, "context switches", .spans_set_up = true, .spare_per_cpu_ms = 2},
};

/* Gives the last result, and adds what was counted in the loops, without their preparation. */
static long count_loops(const struct crossing_counter *counter, const struct call *call,
                        uint32_t count, long *total)
{
    long result = 0;
    while (count) {
        const uint32_t passes = call_passes_at_once(call, count);
        call_before_batch(call, passes);
        *total -= counter->read(call);
        result = call->loop(call, passes);
        *total += counter->read(call);
        count -= passes;
    }
    return result;
}

static struct obstacle judge_result(const struct call *call, long result)
{
    if (call_is_right(call, result))
        return NO_OBSTACLE;
    const char *error = call_error(call, result).text;
    return (struct obstacle){REASON_WORKER_FAULT, error ? error : "the call's result was wrong"};
}

/*
 * The warm-up takes the faults of the code, and is counted only with the set-up. It uses up all
 * that can be prepared, since fresh pages would fault even where dropping them does nothing.
 */
static struct obstacle count_passes(const struct crossing_counter *counter, struct call call,
                                    uint32_t passes, long *total)
{
    const long start = counter->read(&call);
    struct obstacle obstacle = call_set_up(&call);
    if (obstacle.text)
        return obstacle;
    call_reset(&call);
    const long warm_result = call_run(&call, call.of->workload->most_passes ?: WARM_PASSES);
    obstacle =
        judge_result(&call, passes ? count_loops(counter, &call, passes, total) : warm_result);
    call_tear_down(&call);
    if (counter->spans_set_up)
        *total = counter->read(&call) - start;
    return obstacle;
}

static struct obstacle unproved(const char *format, ...) __attribute__((format(printf, 1, 2)));
static struct obstacle unproved(const char *format, ...)
{
    static _Thread_local char text[160];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    return (struct obstacle){REASON_UNPROVED, text};
}

/* What so many passes add to none. */
static struct crossing_proof count_once(const struct crossing_counter *counter,
                                        const struct call *call)
{
    long empty = 0, full = 0;
    struct obstacle obstacle = count_passes(counter, *call, 0, &empty);
    const double start_ms = cpu_ms();
    obstacle = obstacle.text ? obstacle : count_passes(counter, *call, PASSES, &full);
    if (obstacle.text)
        return (struct crossing_proof){NAN, obstacle};
    /* Any process has taken faults and switches by now, where the kernel counts them. */
    if (counter->read != signals && !counter->read(call))
        return (struct crossing_proof){
            NAN, unproved("this kernel does not count %s, so none can be proved", counter->what)};
    const uint32_t operations = PASSES * (call->of->workload->operations_per_pass ?: 1);
    const double each = full > empty ? (double)(full - empty) / operations : 0;
    const double spare = counter->spare_per_cpu_ms * (cpu_ms() - start_ms) / operations;
    if (each < 1 - tolerance || each > 1 + tolerance + spare)
        obstacle = unproved("%.2f %s were counted for each call, not one", each, counter->what);
    return (struct crossing_proof){each, obstacle};
}

struct crossing_proof crossing_prove(const struct call *call)
{
    const uint32_t crossing = call->of->traits.crossing;
    struct crossing_proof proof = {NAN, NO_OBSTACLE};
    if (crossing > CROSSING_VMEXIT || !counters[crossing].read ||
        (crossing == CROSSING_SIGNAL && !call->of->workload->signals_handled))
        return proof;
    if (getrusage(RUSAGE_THREAD, &(struct rusage){0}) != 0)
        return (struct crossing_proof){NAN,
                                       call_obstacle(REASON_UNPROVED, "getrusage failed", errno)};
    for (int i = 0; i < TRIES && (i == 0 || proof.obstacle.code == REASON_UNPROVED); i++)
        proof = count_once(&counters[crossing], call);
    return proof;
}
