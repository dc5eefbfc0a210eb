/* Calls that do next to nothing in the kernel, which price the entry itself; and no call at all. */
#include <errno.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "workloads/arch/arch.h"
#include "workloads/workload.h"

/* Not -1, which tracers and seccomp treat specially. */
enum { INVALID_NUMBER = 9999, I386_GETPID = 20, I386_GETPPID = 64 };

TIMED_LOOP(getpid_libc, getpid())
TIMED_LOOP(getpid_syscall, syscall(SYS_getpid))
TIMED_LOOP(getpid_inline, arch_syscall(SYS_getpid, 0, 0, 0))
TIMED_LOOP(getpid_int80, arch_int80(I386_GETPID))

TIMED_LOOP(getppid_libc, getppid())
TIMED_LOOP(getppid_syscall, syscall(SYS_getppid))
TIMED_LOOP(getppid_inline, arch_syscall(SYS_getppid, 0, 0, 0))
TIMED_LOOP(getppid_int80, arch_int80(I386_GETPPID))

TIMED_LOOP(invalid_syscall, syscall(INVALID_NUMBER))
TIMED_LOOP(invalid_inline, arch_syscall(INVALID_NUMBER, 0, 0, 0))
TIMED_LOOP(invalid_int80, arch_int80(INVALID_NUMBER))

TIMED_LOOP(empty_loop, 0)

static bool pid_is_right(const struct call *call, long result)
{
    (void)call;
    return result > 0;
}

/* A parent outside the PID namespace reads as 0. */
static bool parent_is_right(const struct call *call, long result)
{
    (void)call;
    return result >= 0;
}

enum { MINIMAL = TRAIT_MINIMAL | TRAIT_KERNEL_ONLY };

static const struct workload getpid_workload = {
    .function = "getpid",
    .syscall_number = SYS_getpid,
    .loops = {getpid_libc, NULL, getpid_syscall, getpid_inline, getpid_int80},
    .is_right = pid_is_right,
};

static const struct workload getppid_workload = {
    .function = "getppid",
    .syscall_number = SYS_getppid,
    .loops = {getppid_libc, NULL, getppid_syscall, getppid_inline, getppid_int80},
    .is_right = parent_is_right,
};

static const struct workload invalid_syscall_workload = {
    .function = "the invalid system call",
    .syscall_number = INVALID_NUMBER,
    .loops = {NULL, NULL, invalid_syscall, invalid_inline, invalid_int80},
    .expected_error = ENOSYS,
};

static const struct workload empty_loop_workload = {.loops = {empty_loop}};

static const struct workload_case cases[] = {
    {"getpid", &getpid_workload, 0, {SUITE_CALLS, .flags = MINIMAL | TRAIT_CLASSIC}},
    {"getppid",
     &getppid_workload,
     0,
     {SUITE_CALLS, .flags = MINIMAL | TRAIT_CLASSIC | TRAIT_HEADLINE}},
    {"invalid-syscall", &invalid_syscall_workload, 0, {SUITE_CALLS, .flags = MINIMAL}},
    {"empty-loop", &empty_loop_workload, 0, {SUITE_CALLS, .flags = TRAIT_NO_CALL}},
    {0},
};

const struct family entry_family = {WORKLOAD_VERSION, .cases = cases};
