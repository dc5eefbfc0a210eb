/*
 * Puts clock_gettime $SKEW_NS ahead on every CPU but $SKEW_BASE_CPU, and rounds it down to
 * $SKEW_STEP_NS. It adds only a few ns to a call, so it hides no skew itself. With $SKEW_FAULT, any
 * thread but the first meets that fault: "crash", "error", or "moved", which frees it of its CPU.
 */
#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <sched.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { NS_PER_S = 1000000000 };

static int (*real_gettime)(clockid_t, struct timespec *);
static int64_t skew_ns, step_ns, base_cpu;
static const char *fault;
static pthread_t first_thread;

static int64_t setting(const char *name)
{
    return strtoll(getenv(name) ?: "0", NULL, 10);
}

__attribute__((constructor)) static void read_settings(void)
{
    real_gettime = dlsym(RTLD_NEXT, "clock_gettime");
    skew_ns = setting("SKEW_NS");
    step_ns = setting("SKEW_STEP_NS");
    base_cpu = setting("SKEW_BASE_CPU");
    fault = getenv("SKEW_FAULT");
    first_thread = pthread_self();
}

static int meet_fault(void)
{
    if (strcmp(fault, "crash") == 0)
        abort();
    if (strcmp(fault, "error") == 0) {
        errno = EIO;
        return -1;
    }
    cpu_set_t all;
    memset(&all, 0xff, sizeof all);
    return sched_setaffinity(0, sizeof all, &all);
}

int clock_gettime(clockid_t clock, struct timespec *time)
{
    if (!real_gettime)
        read_settings();
    if (fault && !pthread_equal(pthread_self(), first_thread) && meet_fault() != 0)
        return -1;
    const int64_t ahead_ns = sched_getcpu() == base_cpu ? 0 : skew_ns;
    const int result = real_gettime(clock, time);
    if (result != 0 || clock != CLOCK_MONOTONIC)
        return result;
    int64_t ns = (int64_t)time->tv_sec * NS_PER_S + time->tv_nsec + ahead_ns;
    ns -= step_ns ? ns % step_ns : 0;
    *time = (struct timespec){ns / NS_PER_S, ns % NS_PER_S};
    return 0;
}
