#include "workloads/check/affinity.h"

#include <errno.h>
#include <sched.h>
#include <string.h>

#include "workloads/check/check.h"

enum { MOST_CPUS = 8192 };

static unsigned allowed_cpus[MOST_CPUS], allowed_count;

unsigned affinity_require(unsigned wanted)
{
    cpu_set_t set[MOST_CPUS / CPU_SETSIZE];
    if (sched_getaffinity(0, sizeof set, set) != 0)
        check_skip("cannot list the allowed CPUs: %s", strerror(errno));
    allowed_count = 0;
    for (unsigned cpu = 0; cpu < MOST_CPUS; cpu++)
        if (CPU_ISSET_S(cpu, sizeof set, set))
            allowed_cpus[allowed_count++] = cpu;
    if (allowed_count < wanted)
        check_skip("only one CPU is allowed");
    return allowed_count;
}

unsigned affinity_move(unsigned turn)
{
    const unsigned cpu = allowed_cpus[turn % allowed_count];
    cpu_set_t set[MOST_CPUS / CPU_SETSIZE] = {0};
    CPU_SET_S(cpu, sizeof set, set);
    if (sched_setaffinity(0, sizeof set, set) != 0)
        check_skip("cannot move to CPU %u: %s", cpu, strerror(errno));
    return cpu;
}
