/* Whether a call needs the time system calls exactly when it was seen to enter the kernel. */
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <string.h>
#include <sys/prctl.h>

#include "workloads/check/invoke.h"
#include "workloads/clocks/calls.h"

static void deny_time_calls(void)
{
    static const struct workload *const denied[] = {
        &clocks_gettime,  &clocks_gettime64,    &clocks_getres,
        &clocks_getres64, &clocks_gettimeofday, &clocks_time,
    };
    struct sock_filter code[2 * LENGTH_OF(denied) + 2] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr))};
    struct sock_filter *next = code + 1;
    for (size_t i = 0; i < LENGTH_OF(denied); i++) {
        const uint32_t number = (uint32_t)denied[i]->syscall_number;
        *next++ = (struct sock_filter)BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, number, 0, 1);
        *next++ = (struct sock_filter)BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EPERM);
    }
    *next = (struct sock_filter)BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW);
    const struct sock_fprog program = {LENGTH_OF(code), code};
    if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0 ||
        prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) != 0)
        check_skip("cannot install a seccomp filter: %s", strerror(errno));
}

static void run_seccomp(const struct check_subject *subject)
{
    const struct call *call = &subject->call;
    const struct workload *workload = call->of->workload;
    const bool needs_kernel =
        call->of->traits.flags & TRAIT_ASKS_SCHEDULER || subject->enters_kernel(call);
    deny_time_calls();
    call_reset(call);
    const long result = invoke_loop(call);
    if (!needs_kernel && (result < 0 || !call_is_right(call, result)))
        check_fail("stays in user space, yet gave %s with the system calls denied",
                   invoke_text(result));
    if (!needs_kernel || result == -EPERM) {
        check_remark(needs_kernel ? "enters the kernel, and is denied"
                                  : "stays in user space, and works");
        return;
    }
    /* musl and glibc build these two on clock_gettime, and do not look at its result. */
    if (call->path == PATH_LIBC && (workload == &clocks_time || workload == &clocks_gettimeofday))
        check_skip("enters the kernel, and this libc does not pass the error on");
    check_fail("needs the kernel, yet returned %s with the system calls denied",
               invoke_text(result));
}

const struct check clocks_check_seccomp = {"seccomp", PATHS_DEFAULT, .run = run_seccomp};
