/* Makes getppid() go wrong as MISBEHAVE says, after MISBEHAVE_AFTER good calls in a process. */
#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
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

pid_t getppid(void)
{
    static long calls;
    const char *how = getenv("MISBEHAVE"), *after = getenv("MISBEHAVE_AFTER");
    if (how && calls++ >= (after ? strtol(after, NULL, 10) : 0))
        return misbehave(how);
    return (pid_t)syscall(SYS_getppid);
}
