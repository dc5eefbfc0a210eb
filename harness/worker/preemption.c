#include "harness/worker/preemption.h"

#include <sys/resource.h>

#include "harness/worker/channel.h"

struct account read_account(enum timer_kind timer)
{
    struct rusage usage;
    require(getrusage(RUSAGE_THREAD, &usage) == 0, "read the thread's context switches");
    struct account account = {timer_read(timer), .preemptions = usage.ru_nivcsw,
                              .sleeps = usage.ru_nvcsw};
    account.wall_ns = raw_clock_ns();
    account.cpu_ns = thread_cpu_ns();
    return account;
}

/* A guest's CPU time leaves out what its host stole. A call that slept has itself to blame. */
double ticks_taken(const struct account *before, const struct account *now)
{
    if (now->sleeps != before->sleeps && now->preemptions == before->preemptions)
        return 0;
    const double ran =
        (double)(now->cpu_ns - before->cpu_ns) / (double)(now->wall_ns - before->wall_ns);
    return (1 - ran) * (double)(now->ticks - before->ticks);
}
