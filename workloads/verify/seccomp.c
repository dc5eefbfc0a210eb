/* Whether a call needs the time system calls exactly when it was seen to enter the kernel. */
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <string.h>
#include <sys/prctl.h>

#include "workloads/family.h"
#include "workloads/verify/checks.h"
#include "workloads/verify/reference.h"

static void deny_time_calls(void)
{
    static const struct family *const denied[] = {
        &clock_gettime_family,  &clock_gettime64_family, &clock_getres_family,
        &clock_getres64_family, &gettimeofday_family,    &time_family,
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
        skipped("cannot install a seccomp filter: %s", strerror(errno));
}

void check_seccomp(const struct subject *subject)
{
    const struct call *call = &subject->call;
    const enum function function = function_of(call->of);
    const bool needs_kernel =
        (function == GETTIME && is_cpu_time(call)) || subject->enters_kernel(call);
    deny_time_calls();
    call_reset(call);
    const long result = invoke_plainly(call);
    if (!needs_kernel && (result < 0 || !call_is_right(call, result)))
        failed("stays in user space, yet gave %s with the system calls denied",
               result_text(result));
    if (!needs_kernel || result == -EPERM) {
        remark(needs_kernel ? "enters the kernel, and is denied"
                            : "stays in user space, and works");
        return;
    }
    /* musl and glibc build these two on clock_gettime, and do not look at its result. */
    if (call->path == PATH_LIBC && function & (TIME | GETTIMEOFDAY))
        skipped("enters the kernel, and this libc does not pass the error on");
    failed("needs the kernel, yet returned %s with the system calls denied", result_text(result));
}
