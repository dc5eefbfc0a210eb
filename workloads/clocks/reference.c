#include "workloads/clocks/reference.h"

#include <inttypes.h>
#include <sys/time.h>

#include "workloads/registry.h"

struct split_time {
    int64_t seconds, fraction;
};

/* The kernel writes two longs or two 64-bit words; a 32-bit libc pads its nanoseconds instead. */
static struct split_time decode(const struct call *call)
{
    const bool wide = call->of->traits.flags & TRAIT_TIME64, by_libc = call->path == PATH_LIBC;
    const struct timeval *timeval = call->output;
    const struct timespec *timespec = call->output;
    const int64_t *words = call->output;
    const long *longs = call->output;
    if (wide)
        return (struct split_time){words[0], by_libc ? (int32_t)words[1] : words[1]};
    if (!by_libc)
        return (struct split_time){longs[0], longs[1]};
    if (call->of->workload == &clocks_gettimeofday)
        return (struct split_time){timeval->tv_sec, timeval->tv_usec};
    return (struct split_time){timespec->tv_sec, timespec->tv_nsec};
}

int64_t clocks_read_ns(const struct call *call)
{
    const struct workload *workload = call->of->workload;
    const int64_t per_second = workload == &clocks_gettimeofday ? 1000000 : CLOCKS_NS_PER_S;
    call_reset(call);
    const long result = invoke_loop(call);
    if (workload == &clocks_time ? result < 0 : result != 0)
        check_fail("%s returned %s", path_names[call->path], invoke_text(result));
    const struct split_time time =
        workload == &clocks_time ? (struct split_time){result, 0} : decode(call);
    if (!clocks_is_normalised(time.seconds, time.fraction, per_second) ||
        time.seconds >= INT64_MAX / CLOCKS_NS_PER_S)
        check_fail("%s gave {%" PRId64 ", %" PRId64 "}, which is not normalised",
                   path_names[call->path], time.seconds, time.fraction);
    return time.seconds * CLOCKS_NS_PER_S + time.fraction * (CLOCKS_NS_PER_S / per_second);
}

static bool takes_clock(const struct call *call)
{
    return call->of->workload != &clocks_gettimeofday && call->of->workload != &clocks_time;
}

long clocks_id_of(const struct call *call)
{
    return takes_clock(call) ? call->argument : CLOCK_REALTIME;
}

static struct call kernel_clock(const struct call *like, long clock)
{
    const struct workload_case *of =
        takes_clock(like) ? like->of : registry_find("clock-gettime-realtime");
    struct call call = invoke_bind(of, PATH_SYSCALL);
    call.argument = clock;
    const long result = invoke_loop(&call);
    if (result != 0)
        check_skip("the system call, which is the reference, returned %s", invoke_text(result));
    return call;
}

struct range {
    int64_t least, most;
};

/* Only a step moves a wall clock against MONOTONIC. The best of a few tries escapes preemption. */
static struct range wall_offset(const struct clock_reference *reference)
{
    enum { TRIES = 5 };
    struct range best = {0};
    for (int i = 0; i < TRIES; i++) {
        const int64_t before = clocks_read_ns(&reference->steady),
                      wall = clocks_read_ns(&reference->wall);
        const int64_t after = clocks_read_ns(&reference->steady);
        if (i == 0 || after - before < best.most - best.least)
            best = (struct range){wall - after, wall - before};
    }
    return best;
}

struct clock_reference reference_for(const struct call *call)
{
    const struct workload *workload = call->of->workload;
    const long clock = clocks_id_of(call);
    const bool is_aux = clock >= CLOCKS_FIRST_AUX;
    /* time() may show the last tick or the precise time, depending on the libc. */
    struct clock_reference reference = {
        .lower = kernel_clock(call, workload == &clocks_time ? CLOCK_REALTIME_COARSE : clock),
        .upper = kernel_clock(call, clock),
        .unit_ns = workload == &clocks_time           ? CLOCKS_NS_PER_S
                   : workload == &clocks_gettimeofday ? 1000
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

bool reference_brackets(const struct clock_reference *reference, int64_t before, int64_t value,
                        int64_t after)
{
    return before - before % reference->unit_ns - reference->slack_ns <= value && value <= after;
}

bool reference_was_stepped(struct clock_reference *reference)
{
    if (!reference->can_step)
        return false;
    const struct range offset = wall_offset(reference);
    if (offset.most >= reference->least_offset_ns)
        return false;
    reference->least_offset_ns = offset.least;
    check_remark("steps of the wall clock, which are no fault: %u", ++reference->steps);
    return true;
}
