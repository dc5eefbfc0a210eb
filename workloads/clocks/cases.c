/* The cases of the clocks. Names follow vdsotest's where it has one. */
#include "workloads/clocks/calls.h"

enum {
    PRECISE = TRAIT_PRECISE_TIME | TRAIT_READS_CLOCKSOURCE,
    WALL = PRECISE | TRAIT_SETTABLE,
    OF_SCHEDULER = TRAIT_ASKS_SCHEDULER | TRAIT_KERNEL_ONLY,
    CPU_TIME = TRAIT_PRECISE_TIME | OF_SCHEDULER,
    /* A second thread makes the CPU time of the process dearer, and a fork makes pages fault. */
    OF_ANOTHER = CPU_TIME | TRAIT_OWN_PROCESS,
    /* What clock_getres has in common with clock_gettime of the same clock. */
    OF_THE_CLOCK = TRAIT_KERNEL_ONLY | TRAIT_OPTIONAL,
};

/* clang-format off */
#define AUX(each, n) each("aux" #n, CLOCKS_FIRST_AUX + (n), WALL | TRAIT_OPTIONAL)

#define EVERY_CLOCK(each)                                                                          \
    each("monotonic", CLOCK_MONOTONIC, PRECISE | TRAIT_CLASSIC | TRAIT_HEADLINE),                  \
    each("monotonic-coarse", CLOCK_MONOTONIC_COARSE,                                               \
         TRAIT_COARSE_TIME | TRAIT_CLASSIC | TRAIT_HEADLINE),                                      \
    each("monotonic-raw", CLOCK_MONOTONIC_RAW, PRECISE | TRAIT_LATE_IN_VDSO),                      \
    each("realtime", CLOCK_REALTIME, WALL),                                                        \
    each("realtime-coarse", CLOCK_REALTIME_COARSE, TRAIT_COARSE_TIME | TRAIT_SETTABLE),            \
    each("boottime", CLOCK_BOOTTIME, PRECISE | TRAIT_LATE_IN_VDSO),                                \
    each("tai", CLOCK_TAI, WALL | TRAIT_LATE_IN_VDSO),                                             \
    each("process-cputime", CLOCK_PROCESS_CPUTIME_ID, CPU_TIME),                                   \
    each("thread-cputime", CLOCK_THREAD_CPUTIME_ID, CPU_TIME),                                     \
    each("realtime-alarm", CLOCK_REALTIME_ALARM, WALL | TRAIT_KERNEL_ONLY),                        \
    each("boottime-alarm", CLOCK_BOOTTIME_ALARM, PRECISE | TRAIT_KERNEL_ONLY),                     \
    AUX(each, 0), AUX(each, 1), AUX(each, 2), AUX(each, 3),                                        \
    AUX(each, 4), AUX(each, 5), AUX(each, 6), AUX(each, 7)

#define CASE(function, name, id, traits)                                                           \
    {"clock-" #function "-" name, &clocks_##function, id, {SUITE_CALLS, .flags = (traits)}}
#define GETTIME(name, id, traits) CASE(gettime, name, id, traits)
#define GETTIME64(name, id, traits) CASE(gettime64, name, id, ((traits) & ~TRAIT_HEADLINE) | TRAIT_TIME64)
#define GETRES(name, id, traits) CASE(getres, name, id, ((traits) & OF_THE_CLOCK) | TRAIT_RESOLUTION)
#define GETRES64(name, id, traits) CASE(getres64, name, id, ((traits) & OF_THE_CLOCK) | TRAIT_RESOLUTION | TRAIT_TIME64)
/* clang-format on */

static const struct workload_case cases[] = {
    EVERY_CLOCK(GETTIME),
    EVERY_CLOCK(GETTIME64),
    {"gettimeofday", &clocks_gettimeofday, CLOCK_REALTIME, {SUITE_CALLS, .flags = WALL}},
    {"time", &clocks_time, CLOCK_REALTIME, {SUITE_CALLS, .flags = TRAIT_SECONDS | TRAIT_SETTABLE}},
    EVERY_CLOCK(GETRES),
    EVERY_CLOCK(GETRES64),
    {0},
};

static const struct workload_case further_cases[] = {
    {"clock-gettime-other-thread", &clocks_other_thread, 0, {SUITE_CLOCKS, .flags = OF_ANOTHER}},
    {"clock-gettime-other-process", &clocks_other_process, 0, {SUITE_CLOCKS, .flags = OF_ANOTHER}},
    {"timespec-get", &clocks_timespec_get, CLOCK_REALTIME, {SUITE_CLOCKS, .flags = WALL}},
    {"clock", &clocks_clock, 0, {SUITE_CLOCKS, .flags = CPU_TIME}},
    {"times", &clocks_times, 0, {SUITE_CLOCKS, .flags = TRAIT_COARSE_TIME | OF_SCHEDULER}},
    {"getrusage", &clocks_getrusage, 0, {SUITE_CLOCKS, .flags = CPU_TIME}},
    {0},
};

const struct family clocks_family = {
    WORKLOAD_VERSION, cases,
    .short_list =
        "clock-{gettime,getres}-{monotonic,monotonic-coarse,monotonic-raw,realtime,realtime-coarse,"
        "boottime,tai,process-cputime,thread-cputime,realtime-alarm,boottime-alarm,aux0}, "
        "gettimeofday, time"};

const struct family further_clocks_family = {WORKLOAD_VERSION, .cases = further_cases};
