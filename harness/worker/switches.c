#include "harness/worker/switches.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <semaphore.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "harness/worker/channel.h"
#include "harness/worker/threads.h"
#include "harness/worker/witness.h"

#ifndef CLONE_NEWTIME
#define CLONE_NEWTIME 0x80
#endif

#define refuse(...) worker_give_up(REPLY_REFUSED, NO_ROW, __VA_ARGS__)

static int speculation_state(long control)
{
    return prctl(PR_GET_SPECULATION_CTRL, control, 0L, 0L, 0L);
}

/* To the kernel, "disable" refers to the speculation: it turns the mitigation on. */
static void mitigate(long control, const char *name)
{
    const int state = speculation_state(control);
    if (state < 0)
        refuse("the kernel has no %s control: %s", name, strerror(errno));
    if (state == PR_SPEC_NOT_AFFECTED)
        refuse("this CPU does not need %s, or has it always on", name);
    if (!(state & PR_SPEC_ENABLE))
        refuse("%s is already on for this process", name);
    if (!(state & PR_SPEC_PRCTL))
        refuse("%s is forced off, or this CPU lacks it", name);
    if (prctl(PR_SET_SPECULATION_CTRL, control, PR_SPEC_DISABLE, 0L, 0L) != 0)
        refuse("cannot turn %s on: %s", name, strerror(errno));
    if (speculation_state(control) != (PR_SPEC_PRCTL | PR_SPEC_DISABLE))
        refuse("%s did not come on", name);
}

static ino_t time_namespace(void)
{
    struct stat status;
    if (stat("/proc/self/ns/time", &status) != 0)
        refuse("this kernel has no time namespaces: %s", strerror(errno));
    return status.st_ino;
}

/* unshare() moves only later children, so the worker then joins their namespace. */
static void enter_time_namespace(void)
{
    if (time_namespace() != INITIAL_TIME_NAMESPACE)
        refuse("the process is already in a time namespace");
    if (unshare(CLONE_NEWTIME) != 0 && unshare(CLONE_NEWUSER | CLONE_NEWTIME) != 0)
        refuse("cannot make a time namespace: unshare: %s", strerror(errno));
    const int fd = open("/proc/self/ns/time_for_children", O_RDONLY | O_CLOEXEC);
    if (fd < 0 || setns(fd, CLONE_NEWTIME) != 0 || close(fd) != 0)
        refuse("cannot enter the time namespace by setns: %s", strerror(errno));
    if (time_namespace() == INITIAL_TIME_NAMESPACE)
        refuse("the time namespace did not take effect");
}

/* A thread can register one area only, so a refusal of this one means that libc was first. */
bool worker_uses_rseq(void)
{
#ifdef SYS_rseq
    enum { UNREGISTER = 1 };
    static _Alignas(32) uint32_t area[8];
    if (syscall(SYS_rseq, area, sizeof area, 0, 0) != 0)
        return errno == EINVAL;
    worker_require(syscall(SYS_rseq, area, sizeof area, UNREGISTER, 0) == 0, "unregister rseq");
#endif
    return false;
}

/* Without SPEC_ALLOW, kernels before 5.16 turn SSBD and STIBP on along with any filter. */
static void install_filter(void)
{
    const struct sock_fprog program = {(unsigned short)plan.head.filter_length, plan.filter};
    const int store_bypass = speculation_state(PR_SPEC_STORE_BYPASS);
    const int indirect_branch = speculation_state(PR_SPEC_INDIRECT_BRANCH);
    if (prctl(PR_SET_NO_NEW_PRIVS, 1L, 0L, 0L, 0L) != 0 ||
        (syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_SPEC_ALLOW, &program) !=
             0 &&
         syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, 0, &program) != 0))
        refuse("cannot install a seccomp filter: %s", strerror(errno));
    /* A profile may deny prctl. Its trial has shown that filters take effect. */
    if (plan.head.switches & SWITCH_PROFILE)
        return;
    if (prctl(PR_GET_SECCOMP, 0L, 0L, 0L, 0L) != SECCOMP_MODE_FILTER)
        refuse("the seccomp filter did not take effect");
    if (speculation_state(PR_SPEC_STORE_BYPASS) != store_bypass ||
        speculation_state(PR_SPEC_INDIRECT_BRANCH) != indirect_branch)
        refuse("this kernel turns speculation mitigations on with any seccomp filter");
}

static sem_t spinning;

static void *spin(void *cpu)
{
    thread_pin((uint32_t)(uintptr_t)cpu);
    worker_require(sem_post(&spinning) == 0, "signal a thread");
    for (;;)
        witness_no_op_stream(NULL, UINT16_MAX);
    return NULL;
}

/* Returns once a thread spins on `cpu`, which it does until the worker ends. */
static void keep_busy(uint32_t cpu)
{
    worker_require(sem_init(&spinning, 0, 0) == 0, "make a semaphore");
    thread_start(spin, (void *)(uintptr_t)cpu);
    while (sem_wait(&spinning) != 0)
        worker_require(errno == EINTR, "wait for a thread");
}

void switches_apply(void)
{
    const uint32_t switches = plan.head.switches;
    if (switches & SWITCH_TIMENS)
        enter_time_namespace();
    if ((switches & SWITCH_NO_RSEQ) && worker_uses_rseq())
        refuse("this libc registers rseq whatever GLIBC_TUNABLES says");
    if (switches & SWITCH_SSBD)
        mitigate(PR_SPEC_STORE_BYPASS, "SSBD");
    if (switches & (SWITCH_STIBP | SWITCH_IBPB))
        mitigate(PR_SPEC_INDIRECT_BRANCH, switches & SWITCH_STIBP ? "STIBP" : "IBPB");
    if (plan.head.filter_length && plan.head.job != JOB_TRIAL)
        install_filter();
    for (uint32_t i = 0; i < plan.head.busy_count; i++)
        keep_busy(plan.busy_cpus[i]);
}
