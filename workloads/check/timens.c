#include "workloads/check/timens.h"

#include <errno.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <time.h>

#include "workloads/check/check.h"

#ifndef CLONE_NEWTIME
#define CLONE_NEWTIME 0x80
#endif

enum { NS_PER_S = 1000000000 };

/* Unlike each other, and with fractions that make the nanoseconds carry. */
static const int64_t MONOTONIC_SHIFT_NS = 86400999999999, BOOTTIME_SHIFT_NS = 604800750000000;

int64_t timens_shift_ns(long clock)
{
    if (clock == CLOCK_MONOTONIC || clock == CLOCK_MONOTONIC_COARSE || clock == CLOCK_MONOTONIC_RAW)
        return MONOTONIC_SHIFT_NS;
    return clock == CLOCK_BOOTTIME || clock == CLOCK_BOOTTIME_ALARM ? BOOTTIME_SHIFT_NS : 0;
}

/* Offsets count from the initial namespace, and this process may be in another already. */
static bool add_to_offsets(FILE *file)
{
    static const int clocks[] = {CLOCK_MONOTONIC, CLOCK_BOOTTIME};
    long long seconds[LENGTH_OF(clocks)], ns[LENGTH_OF(clocks)];
    for (size_t i = 0; i < LENGTH_OF(clocks); i++) {
        char line[128], *rest;
        if (!fgets(line, sizeof line, file))
            return false;
        seconds[i] = strtoll(line + strcspn(line, " "), &rest, 10);
        ns[i] = strtoll(rest, NULL, 10) + timens_shift_ns(clocks[i]);
    }
    if (fseek(file, 0, SEEK_SET) != 0)
        return false;
    for (size_t i = 0; i < LENGTH_OF(clocks); i++)
        fprintf(file, "%d %lld %lld\n", clocks[i], seconds[i] + ns[i] / NS_PER_S, ns[i] % NS_PER_S);
    return fflush(file) == 0;
}

/* Without root, a user namespace gives the right to make a time namespace. */
void timens_enter_for_children(void)
{
    if (unshare(CLONE_NEWTIME) != 0 && unshare(CLONE_NEWUSER | CLONE_NEWTIME) != 0)
        check_skip("cannot create a time namespace: %s", strerror(errno));
    /* The /proc files of an undumpable process belong to root. */
    FILE *file = prctl(PR_SET_DUMPABLE, 1) == 0 ? fopen("/proc/self/timens_offsets", "r+e") : NULL;
    if (!file || !add_to_offsets(file) || fclose(file) != 0 || prctl(PR_SET_DUMPABLE, 0) != 0)
        check_skip("cannot set the offsets of a time namespace: %s", strerror(errno));
}

static int enters_kernel(const void *argument)
{
    const struct check_subject *subject = argument;
    return subject->enters_kernel(&subject->call);
}

/* A namespace swaps the vDSO's data pages, and a function that reads the wrong one falls back. */
static void run_timens_entry(const struct check_subject *subject)
{
    if (enters_kernel(subject))
        check_skip("the call enters the kernel outside a namespace too");
    timens_enter_for_children();
    if (check_in_child(enters_kernel, subject))
        check_fail("enters the kernel inside a time namespace, but not outside");
}

const struct check check_timens_entry = {"timens-entry", PATHS_VDSO, .run = run_timens_entry};
