/*
 * Linked into the static driver only, which alone can start where PR_SET_TSC forbids the CPU's
 * counter. GLib reads the clock before main(), and must then do so by system call.
 */
#include <setjmp.h>
#include <signal.h>
#include <stdbool.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

int __real_clock_gettime(clockid_t clock, struct timespec *time);
int __wrap_clock_gettime(clockid_t clock, struct timespec *time);
int __real_gettimeofday(struct timeval *time, void *zone);
int __wrap_gettimeofday(struct timeval *time, void *zone);

#ifdef __x86_64__
static sigjmp_buf after_fault;

static void leave_fault(int number)
{
    siglongjmp(after_fault, number);
}

/* By a try, since a sandbox may kill for the prctl that would tell. */
static bool vdso_faults(void)
{
    static volatile bool is_known, faults;
    const struct sigaction action = {.sa_handler = leave_fault, .sa_flags = SA_NODEFER};
    struct sigaction before;
    if (is_known || sigaction(SIGSEGV, &action, &before) != 0)
        return faults;
    if (sigsetjmp(after_fault, false) == 0)
        __real_clock_gettime(CLOCK_MONOTONIC, &(struct timespec){0});
    else
        faults = true;
    sigaction(SIGSEGV, &before, NULL);
    is_known = true;
    return faults;
}
#define UNLESS_IT_FAULTS(call, ...)                                                                \
    (vdso_faults() ? (int)syscall(SYS_##call, __VA_ARGS__) : __real_##call(__VA_ARGS__))
#else
#define UNLESS_IT_FAULTS(call, ...) __real_##call(__VA_ARGS__)
#endif

int __wrap_clock_gettime(clockid_t clock, struct timespec *time)
{
    return UNLESS_IT_FAULTS(clock_gettime, clock, time);
}

int __wrap_gettimeofday(struct timeval *time, void *zone)
{
    return UNLESS_IT_FAULTS(gettimeofday, time, zone);
}
