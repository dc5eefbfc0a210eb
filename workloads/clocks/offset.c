#include "workloads/clocks/offset.h"

#include "workloads/clocks/calls.h"
#include "workloads/registry.h"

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

/* The least of a few, so that a step of the wall clock between two readings does not count. */
double offset_seconds(const struct call *call)
{
    enum { TRIES = 3 };
    const struct workload *workload = call->of->workload;
    const bool takes_clock = workload != &clocks_gettimeofday && workload != &clocks_time;
    struct call kernel;
    if (call_bind(&kernel, takes_clock ? call->of : registry_find("clock-gettime-realtime"),
                  PATH_SYSCALL, call->output)
            .text)
        return 0;
    double least = offset_once(call, &kernel);
    for (int i = 1; i < TRIES; i++) {
        const double offset = offset_once(call, &kernel);
        least = offset * offset < least * least ? offset : least;
    }
    call_tear_down(&kernel);
    return least;
}
