/*
 * Adds real work to libc calls. PLANTED_WORK is a list such as "getppid:16:60 monotonic:5000:9000":
 * every 16th getppid() runs a chain of 60 multiplies, and so on.
 */
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <time.h>
#include <unistd.h>

#include "workloads/arch/arch.h"

enum target { GETPID, GETPPID, GETRANDOM, MONOTONIC, REALTIME, TARGETS };

static const char *const names[TARGETS] = {
    "getpid:", "getppid:", "getrandom:", "monotonic:", "realtime:"};

static struct plant {
    unsigned long period, multiplies, calls;
} plants[TARGETS];

static struct {
    pid_t (*getpid)(void);
    pid_t (*getppid)(void);
    ssize_t (*getrandom)(void *, size_t, unsigned);
    int (*clock_gettime)(clockid_t, struct timespec *);
} real;

static __attribute__((constructor)) void set_up(void)
{
    const char *list = getenv("PLANTED_WORK");
    for (int target = 0; list && target < TARGETS; target++) {
        char *text = strstr(list, names[target]);
        if (!text)
            continue;
        plants[target].period = strtoul(text + strlen(names[target]), &text, 10);
        plants[target].multiplies = *text ? strtoul(text + 1, NULL, 10) : 0;
    }
    real.getpid = dlsym(RTLD_NEXT, "getpid");
    real.getppid = dlsym(RTLD_NEXT, "getppid");
    real.getrandom = dlsym(RTLD_NEXT, "getrandom");
    real.clock_gettime = dlsym(RTLD_NEXT, "clock_gettime");
}

static inline void work(enum target target)
{
    struct plant *plant = &plants[target];
    /* Another library's constructor can make a call before this one's has run. */
    if (!real.clock_gettime)
        set_up();
    if (++plant->calls != plant->period)
        return;
    plant->calls = 0;
    unsigned long product = (unsigned long)plant;
    for (unsigned long i = 0; i < plant->multiplies; i++)
        ARCH_MULTIPLY(product, (unsigned long)plant);
}

pid_t getpid(void)
{
    work(GETPID);
    return real.getpid();
}

pid_t getppid(void)
{
    work(GETPPID);
    return real.getppid();
}

ssize_t getrandom(void *buffer, size_t length, unsigned flags)
{
    if (length == 16 || !real.getrandom)
        work(GETRANDOM);
    return real.getrandom(buffer, length, flags);
}

int clock_gettime(clockid_t clock, struct timespec *time)
{
    if (clock == CLOCK_MONOTONIC || clock == CLOCK_REALTIME || !real.clock_gettime)
        work(clock == CLOCK_MONOTONIC ? MONOTONIC : REALTIME);
    return real.clock_gettime(clock, time);
}
