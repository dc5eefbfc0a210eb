/*
 * Changes how clock_gettime() works once a worker has begun to time or count. By CLOCK_CHANGE, it
 * then "begins" or "ceases" to make the system call. If that is "breaks", it fails after counting.
 */
#include <dlfcn.h>
#include <errno.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "harness/worker/protocol.h"

static bool enters, fails;
static __typeof__(clock_gettime) *real;

static __attribute__((constructor)) void choose(void)
{
    const char *change = getenv("CLOCK_CHANGE") ?: "";
    const bool breaks = strcmp(change, "breaks") == 0, changed = access("changed", F_OK) == 0;
    struct wire_plan plan;
    real = dlsym(RTLD_NEXT, "clock_gettime");
    if (strcmp(program_invocation_short_name, "vdsobench-worker") != 0 ||
        recv(PLAN_FD, &plan, sizeof plan, MSG_PEEK | MSG_WAITALL) != sizeof plan)
        return;
    if (plan.job == (breaks ? JOB_COUNT : JOB_TIME))
        mkdir("changed", 0700);
    enters = strcmp(change, changed ? "begins" : "ceases") == 0;
    fails = breaks && changed;
}

int clock_gettime(clockid_t clock, struct timespec *time)
{
    if (fails && clock == CLOCK_MONOTONIC)
        return errno = EPERM, -1;
    return enters ? (int)syscall(SYS_clock_gettime, clock, time) : real(clock, time);
}
