#include "harness/worker/signals.h"

#include <sys/syscall.h>
#include <unistd.h>

/* The action is the default one again by now. libc's getpid() is under test. */
static void die(int number, siginfo_t *info, void *context)
{
    (void)context;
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
    for (int number = 1; number < NSIG; number++)
        if (signal_is_crash(number) && !watch(number))
            return false;
    return true;
}
