/*
 * Makes getppid() go wrong as MISBEHAVE says, after MISBEHAVE_AFTER good calls in a process. If
 * that is "probe", it does so in every process but the first to call it; if "once", only in the
 * second.
 */
#include <errno.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

static pid_t misbehave(const char *how)
{
    if (strcmp(how, "crash") == 0)
        __builtin_trap();
    if (strcmp(how, "kill") == 0)
        raise(SIGKILL);
    if (strcmp(how, "exit") == 0)
        _exit(0);
    while (strcmp(how, "hang") == 0)
        pause();
    if (strcmp(how, "cached") == 0)
        return 1;
    errno = EPERM;
    return strcmp(how, "error") == 0 ? -1 : -7;
}

static long good_calls(const char *after)
{
    if (after && strcmp(after, "probe") == 0)
        return mkdir("probed", 0700) == 0 ? LONG_MAX : 0;
    if (after && strcmp(after, "once") == 0)
        return mkdir("probed", 0700) != 0 && mkdir("once", 0700) == 0 ? 0 : LONG_MAX;
    return after ? strtol(after, NULL, 10) : 0;
}

pid_t getppid(void)
{
    static long calls, good;
    const char *how = getenv("MISBEHAVE");
    if (!calls)
        good = good_calls(getenv("MISBEHAVE_AFTER"));
    if (calls++ >= good && how)
        return misbehave(how);
    return (pid_t)syscall(SYS_getppid);
}
