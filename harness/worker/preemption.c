#include "harness/worker/preemption.h"

#include <sys/resource.h>

#include "harness/worker/channel.h"

struct cpu_usage preemption_read_usage(enum timer_kind timer, clockid_t partner_clock)
{
    struct rusage switches;
    worker_require(getrusage(RUSAGE_THREAD, &switches) == 0, "read the thread's context switches");
    /* A thread that sleeps while its partner runs leaves the CPU busy, so that is no sleep. */
    struct cpu_usage usage = {timer_read(timer), .preemptions = switches.ru_nivcsw,
                              .sleeps = partner_clock ? 0 : switches.ru_nvcsw};
    usage.wall_ns = timer_raw_ns();
    usage.cpu_ns = timer_clock_ns(CLOCK_THREAD_CPUTIME_ID);
    if (partner_clock)
        usage.cpu_ns += timer_clock_ns(partner_clock);
    return usage;
}

/*
 * Wall time less CPU time, which in a guest also leaves out what the host stole. If the thread only
 * slept, the difference is the call's own cost.
 */
double preemption_ticks(const struct cpu_usage *before, const struct cpu_usage *now)
{
    if (now->sleeps != before->sleeps && now->preemptions == before->preemptions)
        return 0;
    const double ran =
        (double)(now->cpu_ns - before->cpu_ns) / (double)(now->wall_ns - before->wall_ns);
    return (1 - ran) * (double)(now->ticks - before->ticks);
}
