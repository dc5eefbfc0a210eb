/* A signal that a thread sends to itself: tgkill, the signal frame, a handler, and sigreturn. */
#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "workloads/check/check.h"

struct target {
    long process, thread;
};

static _Thread_local volatile uint32_t handled;

static void count_signal(int number)
{
    (void)number;
    handled++;
}

static uint32_t signals_handled(void)
{
    return handled;
}

static inline long send_signal(const struct target *target)
{
    return syscall(SYS_tgkill, target->process, target->thread, SIGUSR1);
}

TIMED_LOOP(signals, send_signal(call->state))

/* The handler stays, since other threads may still be sending. So the case has its own process. */
static struct obstacle catch_signal(struct call *call)
{
    const struct sigaction action = {.sa_handler = count_signal, .sa_flags = SA_RESTART};
    struct target *target = malloc(sizeof *target);
    sigset_t set;
    if (!target || sigaction(SIGUSR1, &action, NULL) != 0 || sigemptyset(&set) != 0 ||
        sigaddset(&set, SIGUSR1) != 0 || sigprocmask(SIG_UNBLOCK, &set, NULL) != 0) {
        const int error = errno;
        free(target);
        return call_obstacle(REASON_SET_UP, "cannot catch SIGUSR1", error);
    }
    *target = (struct target){syscall(SYS_getpid), syscall(SYS_gettid)};
    call->state = target;
    return NO_OBSTACLE;
}

static void forget_target(struct call *call)
{
    free(call->state);
}

static const struct check_spec checks = {.checks = CHECK_LIST(&check_result, &check_crossing)};

static const struct workload self_signal = {
    .function = "tgkill",
    .syscall_number = SYS_tgkill,
    .loops = {[PATH_SYSCALL] = signals},
    .set_up = catch_signal,
    .tear_down = forget_target,
    .signals_handled = signals_handled,
    .checks = &checks,
};

static const struct workload_case cases[] = {
    {"signal",
     &self_signal,
     0,
     {SUITE_CROSSINGS, CROSSING_SIGNAL, .flags = TRAIT_KERNEL_ONLY | TRAIT_OWN_PROCESS}},
    {0},
};

const struct family signal_family = {WORKLOAD_VERSION, .cases = cases};
