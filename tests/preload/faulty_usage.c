/* Plants $USAGE_FAULT in the calls that tell CPU time. */
#include <dlfcn.h>
#include <errno.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/times.h>
#include <time.h>
#include <unistd.h>

#define NEXT(function) ((__typeof__(function) *)dlsym(RTLD_NEXT, #function))

static bool is_planted(const char *fault)
{
    return strcmp(getenv("USAGE_FAULT") ?: "", fault) == 0 &&
           strstr(program_invocation_short_name, "worker");
}

/* "wrap" gives what a 32-bit kernel does just before its ticks wrap. */
clock_t times(struct tms *spent)
{
    const clock_t ticks = NEXT(times)(spent);
    if (is_planted("wrong"))
        *spent = (struct tms){0};
    return is_planted("wrap") ? (errno = EPERM, -1) : ticks;
}

int getrusage(int who, struct rusage *usage)
{
    const int result = NEXT(getrusage)(who, usage);
    if (who == RUSAGE_SELF && is_planted("wrong"))
        usage->ru_utime.tv_sec++;
    return result;
}

clock_t clock(void)
{
    return NEXT(clock)() / (is_planted("wrong") ? 2 : 1);
}

int timespec_get(struct timespec *time, int base)
{
    const int result = NEXT(timespec_get)(time, base);
    time->tv_sec -= is_planted("wrong");
    return result;
}

/* The ids of other tasks' clocks are negative. */
int clock_gettime(clockid_t id, struct timespec *time)
{
    const bool errs = id < 0 && is_planted("wrong");
    return (int)syscall(SYS_clock_gettime, errs ? CLOCK_THREAD_CPUTIME_ID : id, time);
}
