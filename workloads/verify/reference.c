#include "workloads/verify/reference.h"

#include <time.h>

#include "workloads/verify/checks.h"

long clock_of(const struct call *call)
{
    return function_of(call->of) & (GETTIME | GETRES) ? call->argument : CLOCK_REALTIME;
}

bool is_cpu_time(const struct call *call)
{
    return clock_of(call) == CLOCK_PROCESS_CPUTIME_ID || clock_of(call) == CLOCK_THREAD_CPUTIME_ID;
}

static struct call kernel_clock(const struct call *like, long clock)
{
    const struct bench_case *of =
        function_of(like->of) == GETTIME ? like->of : find_case("clock-gettime-realtime");
    struct call call = bound_call(of, PATH_SYSCALL);
    call.argument = clock;
    const long result = invoke_plainly(&call);
    if (result != 0)
        skipped("the system call, which is the reference, returned %s", result_text(result));
    return call;
}

struct range {
    int64_t least, most;
};

/* Only a step moves a wall clock against MONOTONIC. The best of a few tries escapes preemption. */
static struct range wall_offset(const struct reference *reference)
{
    enum { TRIES = 5 };
    struct range best = {0};
    for (int i = 0; i < TRIES; i++) {
        const int64_t before = read_ns(&reference->steady), wall = read_ns(&reference->wall);
        const int64_t after = read_ns(&reference->steady);
        if (i == 0 || after - before < best.most - best.least)
            best = (struct range){wall - after, wall - before};
    }
    return best;
}

struct reference reference_for(const struct call *call)
{
    const enum function function = function_of(call->of);
    const long clock = clock_of(call);
    const bool is_aux = clock >= FIRST_AUX_CLOCK;
    /* time() may show the last tick or the precise time, depending on the libc. */
    struct reference reference = {
        .lower = kernel_clock(call, function == TIME ? CLOCK_REALTIME_COARSE : clock),
        .upper = kernel_clock(call, clock),
        .unit_ns = function == TIME           ? NS_PER_SECOND
                   : function == GETTIMEOFDAY ? 1000
                                              : 1,
        /* The vDSO rounds an AUX clock's offset apart from its base. */
        .slack_ns = is_aux,
        .can_step = is_aux || clock == CLOCK_REALTIME || clock == CLOCK_REALTIME_COARSE ||
                    clock == CLOCK_REALTIME_ALARM || clock == CLOCK_TAI,
    };
    if (reference.can_step) {
        reference.wall = kernel_clock(call, is_aux || clock == CLOCK_TAI ? clock : CLOCK_REALTIME);
        reference.steady = kernel_clock(call, CLOCK_MONOTONIC);
        reference.least_offset_ns = wall_offset(&reference).least;
    }
    return reference;
}

bool lies_between(const struct reference *reference, int64_t before, int64_t value, int64_t after)
{
    return before - before % reference->unit_ns - reference->slack_ns <= value && value <= after;
}

bool was_stepped(struct reference *reference)
{
    if (!reference->can_step)
        return false;
    const struct range offset = wall_offset(reference);
    if (offset.most >= reference->least_offset_ns)
        return false;
    reference->least_offset_ns = offset.least;
    remark("steps of the wall clock, which are no fault: %u", ++reference->steps);
    return true;
}
