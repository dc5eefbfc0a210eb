/* getcpu and sched_getcpu. */
#include <sched.h>
#include <stdio.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "workloads/arch/arch.h"
#include "workloads/check/invoke.h"

#ifdef __GLIBC__
#if __GLIBC_PREREQ(2, 29)
#define LIBC_GETCPU ((void *)getcpu)
#endif
#endif
#ifndef LIBC_GETCPU
#define LIBC_GETCPU NULL
#define getcpu(cpu, node) 0
#endif

#define NODE_OUTPUT ((unsigned *)output + 1)

TIMED_LOOP(getcpu_libc, getcpu(output, NODE_OUTPUT))
TIMED_LOOP(getcpu_entry,
           ARCH_VDSO_CALL(int (*)(void *, void *, void *), entry, output, NODE_OUTPUT, NULL))
TIMED_LOOP(getcpu_syscall, syscall(SYS_getcpu, output, NODE_OUTPUT, NULL))
TIMED_LOOP(getcpu_inline, arch_syscall(SYS_getcpu, (long)output, (long)NODE_OUTPUT, 0))
TIMED_LOOP(sched_getcpu_libc, sched_getcpu())

/* Far above any kernel's limit, and below what call_reset() leaves. */
enum { CPU_LIMIT = 1 << 20 };

static struct obstacle require_wrapper(struct call *call)
{
    if (call->path == PATH_LIBC && !call->of->workload->checks->libc_function)
        return (struct obstacle){REASON_NOT_IN_LIBC, "this libc has no getcpu"};
    return NO_OBSTACLE;
}

static bool getcpu_is_right(const struct call *call, long result)
{
    const unsigned *cpu_and_node = call->output;
    return result == 0 && cpu_and_node[0] < CPU_LIMIT && cpu_and_node[1] < CPU_LIMIT;
}

static bool cpu_is_right(const struct call *call, long result)
{
    (void)call;
    return result >= 0 && result < CPU_LIMIT;
}

/* The system call's answer, held against sysfs where that shows nodes. */
static unsigned current_node(unsigned cpu)
{
    unsigned node;
    char link[80];
    if (syscall(SYS_getcpu, NULL, &node, NULL) != 0)
        check_skip("the system call, which is the reference, returned %s", invoke_text(-errno));
    snprintf(link, sizeof link, "/sys/devices/system/node/node%u/cpu%u", node, cpu);
    if (access(link, F_OK) != 0 && access("/sys/devices/system/node/node0/cpu0", F_OK) == 0)
        check_fail("the kernel puts CPU %u on node %u, but there is no %s", cpu, node, link);
    return node;
}

static void expect_location(const struct call *call, unsigned cpu, unsigned node)
{
    const unsigned *answer = call->output;
    const bool by_result = call->loop == sched_getcpu_libc;
    call_reset(call);
    const long result = invoke_loop(call);
    if (by_result ? result != (long)cpu : result != 0)
        check_fail("returned %s on CPU %u", invoke_text(result), cpu);
    if (!by_result && (answer[0] != cpu || answer[1] != node))
        check_fail("gave CPU %u, node %u on CPU %u, node %u", answer[0], answer[1], cpu, node);
}

/* Whether the call names the CPU that the thread is pinned to, and its node. */
static void run_location(const struct check_subject *subject)
{
    enum { CALLS_PER_VISIT = 16 };
    const unsigned cpu_count = check_require_cpus(1);
    for (unsigned visit = 0; visit < cpu_count || check_time_remains(); visit++) {
        const unsigned cpu = check_move_to_cpu(visit), node = current_node(cpu);
        for (int i = 0; i < CALLS_PER_VISIT; i++)
            expect_location(&subject->call, cpu, node);
    }
    check_remark("CPUs visited: %u", cpu_count);
}

static const struct check location = {"location", PATHS_DEFAULT | PATHS_VSYSCALL, CHECK_TIMED,
                                      .run = run_location};

static const struct check_spec getcpu_spec = {
    CHECK_LIST(&check_result, &check_symbol_version, &location, &check_pointers),
    LIBC_GETCPU,
    .roles = {ARGUMENT_OPTIONAL, ARGUMENT_OPTIONAL, ARGUMENT_IGNORED},
    .libc_roles = {ARGUMENT_OPTIONAL, ARGUMENT_OPTIONAL},
};
static const struct check_spec sched_getcpu_spec = {.checks = CHECK_LIST(&check_result, &location)};

static const struct workload getcpu_workload = {
    .function = "getcpu",
    .syscall_number = SYS_getcpu,
    .loops = {getcpu_libc, getcpu_entry, getcpu_syscall,
              getcpu_inline, [PATH_VSYSCALL] = getcpu_entry},
    .vsyscall_address = ARCH_VSYSCALL_PAGE + 0x800,
    .set_up = require_wrapper,
    .is_right = getcpu_is_right,
    .checks = &getcpu_spec,
};

static const struct workload sched_getcpu_workload = {
    .function = "sched_getcpu",
    .syscall_number = NO_SYSCALL,
    .loops = {sched_getcpu_libc},
    .is_right = cpu_is_right,
    .checks = &sched_getcpu_spec,
};

static const struct workload_case cases[] = {
    {"getcpu", &getcpu_workload, 0, {SUITE_CALLS, .flags = TRAIT_LOCATION | TRAIT_HEADLINE}},
    {"sched-getcpu", &sched_getcpu_workload, 0, {SUITE_CALLS, .flags = TRAIT_LOCATION}},
    {0},
};

const struct family cpu_family = {WORKLOAD_VERSION, .cases = cases};
