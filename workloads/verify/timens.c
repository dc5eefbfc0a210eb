/* Whether a fresh time namespace shifts the clocks that it should, and only those. */
#include <errno.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <time.h>

#include "workloads/verify/checks.h"
#include "workloads/verify/reference.h"

#ifndef CLONE_NEWTIME
#define CLONE_NEWTIME 0x80
#endif

/* Unlike each other, and with fractions that make the nanoseconds carry. */
static const int64_t MONOTONIC_SHIFT_NS = 86400999999999, BOOTTIME_SHIFT_NS = 604800750000000;

static int64_t shift_of(long clock)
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
        ns[i] = strtoll(rest, NULL, 10) + shift_of(clocks[i]);
    }
    if (fseek(file, 0, SEEK_SET) != 0)
        return false;
    for (size_t i = 0; i < LENGTH_OF(clocks); i++)
        fprintf(file, "%d %lld %lld\n", clocks[i], seconds[i] + ns[i] / NS_PER_SECOND,
                ns[i] % NS_PER_SECOND);
    return fflush(file) == 0;
}

/* The caller stays where it is. Without root, a user namespace gives it the right. */
static void put_children_in_namespace(void)
{
    if (unshare(CLONE_NEWTIME) != 0 && unshare(CLONE_NEWUSER | CLONE_NEWTIME) != 0)
        skipped("cannot create a time namespace: %s", strerror(errno));
    /* The /proc files of an undumpable process belong to root. */
    FILE *file = prctl(PR_SET_DUMPABLE, 1) == 0 ? fopen("/proc/self/timens_offsets", "r+e") : NULL;
    if (!file || !add_to_offsets(file) || fclose(file) != 0 || prctl(PR_SET_DUMPABLE, 0) != 0)
        skipped("cannot set the offsets of a time namespace: %s", strerror(errno));
}

struct visit {
    const struct call *call;
    int64_t value;
};

static int read_inside(const void *argument)
{
    struct visit *visit = (struct visit *)argument;
    visit->value = read_ns(visit->call);
    return 0;
}

void check_timens_shift(const struct subject *subject)
{
    if (is_cpu_time(&subject->call))
        skipped("a CPU-time clock starts afresh in the namespace's first process");
    struct reference reference = reference_for(&subject->call);
    const int64_t shift = shift_of(clock_of(&subject->call));
    struct visit *visit = shared_memory(sizeof *visit);
    visit->call = &subject->call;
    put_children_in_namespace();
    do {
        const int64_t before = read_ns(&reference.lower) + shift;
        in_child(read_inside, visit);
        const int64_t after = read_ns(&reference.upper) + shift;
        if (lies_between(&reference, before, visit->value, after))
            return;
        if (!was_stepped(&reference))
            failed("read %" TIME_FORMAT ", but a shift of %" TIME_FORMAT " s gives %" TIME_FORMAT
                   " to %" TIME_FORMAT,
                   TIME_PARTS(visit->value), TIME_PARTS(shift), TIME_PARTS(before),
                   TIME_PARTS(after));
    } while (true);
}

static int enters_kernel(const void *argument)
{
    const struct subject *subject = argument;
    return subject->enters_kernel(&subject->call);
}

/* A namespace swaps the vDSO's data pages, and a function that reads the wrong one falls back. */
void check_timens_entry(const struct subject *subject)
{
    if (enters_kernel(subject))
        skipped("the call enters the kernel outside a namespace too");
    put_children_in_namespace();
    if (in_child(enters_kernel, subject))
        failed("enters the kernel inside a time namespace, but not outside");
}
