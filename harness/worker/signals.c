#include "harness/worker/signals.h"

#include <sys/syscall.h>
#include <unistd.h>

#include "harness/worker/channel.h"
#include "workloads/counters/access.h"

/* Its children inherit the handler, and must not reply. */
static long worker_pid;

/* The action is the default one again by now. libc's getpid() is under test. */
static void die(int number, siginfo_t *info, void *context)
{
    if (access_was_refused(info, context) && plan.progress && syscall(SYS_getpid) == worker_pid)
        worker_give_up(REPLY_FAULT, plan.progress->row,
                       "the worker died of reading the CPU's counter, which PR_SET_TSC forbids");
    const bool sent = info->si_code == SI_USER || info->si_code == SI_QUEUE;
    raise(sent && info->si_pid != syscall(SYS_getpid) ? SIGKILL : number);
}

/* The handler of a sanitizer or a preloaded library stays. */
static bool watch(int number)
{
    static const struct sigaction action = {.sa_sigaction = die,
                                            .sa_flags = (int)(SA_SIGINFO | SA_RESETHAND)};
    struct sigaction before;
    return sigaction(number, NULL, &before) == 0 &&
           (before.sa_handler != SIG_DFL || sigaction(number, &action, NULL) == 0);
}

bool signal_watch_senders(void)
{
    worker_pid = syscall(SYS_getpid);
    for (int number = 1; number < NSIG; number++)
        if (signal_is_crash(number) && !watch(number))
            return false;
    return true;
}
