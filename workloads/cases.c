/* The case table. Names follow vdsotest's where it has one. */
#include <string.h>
#include <time.h>

#include "workloads/family.h"

/* clang-format off */
#define AUX(each, n, flags) each("aux" #n, FIRST_AUX_CLOCK + (n), flags)

/* The first AUX clock always has rows, so that a kernel that loses these clocks is noticed. */
#define EVERY_CLOCK(each)                                                                          \
    each("monotonic", CLOCK_MONOTONIC, CASE_CLASSIC),                                              \
    each("monotonic-coarse", CLOCK_MONOTONIC_COARSE, CASE_CLASSIC),                                \
    each("monotonic-raw", CLOCK_MONOTONIC_RAW, 0),                                                 \
    each("realtime", CLOCK_REALTIME, 0),                                                           \
    each("realtime-coarse", CLOCK_REALTIME_COARSE, 0),                                             \
    each("boottime", CLOCK_BOOTTIME, 0),                                                           \
    each("tai", CLOCK_TAI, 0),                                                                     \
    each("process-cputime", CLOCK_PROCESS_CPUTIME_ID, 0),                                          \
    each("thread-cputime", CLOCK_THREAD_CPUTIME_ID, 0),                                            \
    each("realtime-alarm", CLOCK_REALTIME_ALARM, 0),                                               \
    each("boottime-alarm", CLOCK_BOOTTIME_ALARM, 0),                                               \
    AUX(each, 0, 0), AUX(each, 1, CASE_OPTIONAL), AUX(each, 2, CASE_OPTIONAL),                     \
    AUX(each, 3, CASE_OPTIONAL), AUX(each, 4, CASE_OPTIONAL), AUX(each, 5, CASE_OPTIONAL),         \
    AUX(each, 6, CASE_OPTIONAL), AUX(each, 7, CASE_OPTIONAL)

#define GETTIME(name, id, flags) {"clock-gettime-" name, &clock_gettime_family, id, flags}
#define GETRES(name, id, flags) {"clock-getres-" name, &clock_getres_family, id, (flags) & CASE_OPTIONAL}
#define GETTIME64(name, id, flags) {"clock-gettime64-" name, &clock_gettime64_family, id, (flags) | CASE_32_BIT}
#define GETRES64(name, id, flags) {"clock-getres64-" name, &clock_getres64_family, id, ((flags) & CASE_OPTIONAL) | CASE_32_BIT}
/* clang-format on */

const struct bench_case bench_cases[] = {
    EVERY_CLOCK(GETTIME),
    EVERY_CLOCK(GETTIME64),
    {"gettimeofday", &gettimeofday_family, 0, 0},
    {"time", &time_family, 0, 0},
    EVERY_CLOCK(GETRES),
    EVERY_CLOCK(GETRES64),
    {"getcpu", &getcpu_family, 0, 0},
    {"sched-getcpu", &sched_getcpu_family, 0, 0},
    {"getrandom-4", &getrandom_family, 4, 0},
    {"getrandom-16", &getrandom_family, 16, 0},
    {"getrandom-256", &getrandom_family, 256, 0},
    {"getrandom-4096", &getrandom_family, 4096, 0},
    {"arc4random", &arc4random_family, 0, 0},
    {"getpid", &getpid_family, 0, CASE_CLASSIC},
    {"getppid", &getppid_family, 0, CASE_CLASSIC},
    {"invalid-syscall", &invalid_syscall_family, 0, 0},
    {"empty-loop", &empty_loop_family, 0, 0},
};
const size_t bench_case_count = sizeof bench_cases / sizeof bench_cases[0];

/* By sysfs: the caller is no expendable child, and a sandbox may kill for clock_getres. */
bool case_exists_here(const struct bench_case *of)
{
    return !(of->flags & CASE_OPTIONAL) || access("/sys/kernel/time/aux_clocks", F_OK) == 0;
}

const struct bench_case *find_case(const char *name)
{
    for (size_t i = 0; i < bench_case_count; i++)
        if (strcmp(bench_cases[i].name, name) == 0)
            return &bench_cases[i];
    return NULL;
}
