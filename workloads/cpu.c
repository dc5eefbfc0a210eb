/* getcpu and sched_getcpu. */
#include <sched.h>

#include "workloads/family.h"

#ifdef __GLIBC__
#if __GLIBC_PREREQ(2, 29)
#define LIBC_HAS_GETCPU true
#endif
#endif
#ifndef LIBC_HAS_GETCPU
#define LIBC_HAS_GETCPU false
#define getcpu(cpu, node) 0
#endif

#define NODE_OUTPUT ((unsigned *)output + 1)

TIMED_LOOP(getcpu_libc, getcpu(output, NODE_OUTPUT))
TIMED_LOOP(getcpu_entry, ((int (*)(void *, void *, void *))entry)(output, NODE_OUTPUT, NULL))
TIMED_LOOP(getcpu_syscall, syscall(SYS_getcpu, output, NODE_OUTPUT, NULL))
TIMED_LOOP(getcpu_inline, arch_syscall(SYS_getcpu, (long)output, (long)NODE_OUTPUT, 0))
TIMED_LOOP(sched_getcpu_libc, sched_getcpu())

/* Far above any kernel's limit, and below what call_reset() leaves. */
enum { CPU_LIMIT = 1 << 20 };

static const char *require_wrapper(struct call *call)
{
    return call->path == PATH_LIBC && !LIBC_HAS_GETCPU ? "this libc has no getcpu" : NULL;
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

const struct family getcpu_family = {
    .function = "getcpu",
    .syscall_number = SYS_getcpu,
    .loops = {getcpu_libc, getcpu_entry, getcpu_syscall,
              getcpu_inline, [PATH_VSYSCALL] = getcpu_entry},
    .vsyscall_address = ARCH_VSYSCALL_PAGE + 0x800,
    .prepare = require_wrapper,
    .is_right = getcpu_is_right,
};

const struct family sched_getcpu_family = {
    .function = "sched_getcpu",
    .syscall_number = NO_SYSCALL,
    .loops = {sched_getcpu_libc},
    .is_right = cpu_is_right,
};
