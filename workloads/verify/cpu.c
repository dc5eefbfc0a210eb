/* Whether getcpu and sched_getcpu name the CPU that the thread is pinned to, and its node. */
#include <stdio.h>

#include "workloads/family.h"
#include "workloads/verify/checks.h"
#include "workloads/verify/invoke.h"

enum { CALLS_PER_VISIT = 16 };

/* The system call's answer, held against sysfs where that shows nodes. */
static unsigned current_node(unsigned cpu)
{
    unsigned node;
    char link[80];
    if (syscall(SYS_getcpu, NULL, &node, NULL) != 0)
        skipped("the system call, which is the reference, returned %s", result_text(-errno));
    snprintf(link, sizeof link, "/sys/devices/system/node/node%u/cpu%u", node, cpu);
    if (access(link, F_OK) != 0 && access("/sys/devices/system/node/node0/cpu0", F_OK) == 0)
        failed("the kernel puts CPU %u on node %u, but there is no %s", cpu, node, link);
    return node;
}

static void expect_location(const struct call *call, unsigned cpu, unsigned node)
{
    const unsigned *answer = call->output;
    call_reset(call);
    const long result = invoke_plainly(call);
    if (function_of(call->of) == SCHED_GETCPU ? result != (long)cpu : result != 0)
        failed("returned %s on CPU %u", result_text(result), cpu);
    if (function_of(call->of) == GETCPU && (answer[0] != cpu || answer[1] != node))
        failed("gave CPU %u, node %u on CPU %u, node %u", answer[0], answer[1], cpu, node);
}

void check_location(const struct subject *subject)
{
    const unsigned cpu_count = require_cpus(1);
    for (unsigned visit = 0; visit < cpu_count || time_remains(); visit++) {
        const unsigned cpu = move_to_cpu(visit), node = current_node(cpu);
        for (int i = 0; i < CALLS_PER_VISIT; i++)
            expect_location(&subject->call, cpu, node);
    }
    remark("CPUs visited: %u", cpu_count);
}
