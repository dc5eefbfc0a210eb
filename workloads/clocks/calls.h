/* What clock_gettime and clock_getres share between the native and the 64-bit time layouts. */
#pragma once

#include <sys/syscall.h>
#include <unistd.h>

#include "workloads/arch/arch.h"
#include "workloads/check/check.h"

enum { CLOCKS_FIRST_AUX = 16, CLOCKS_NS_PER_S = 1000000000 };
enum { CLOCKS_US_PER_S = 1000000, CLOCKS_NS_PER_US = 1000 };

/* The newest 32-bit architectures have only the time64 calls. */
#ifdef SYS_clock_gettime
#define CLOCKS_SYS_GETTIME SYS_clock_gettime
#else
#define CLOCKS_SYS_GETTIME NO_SYSCALL
#endif

extern const struct workload clocks_gettime, clocks_gettime64, clocks_getres, clocks_getres64;
extern const struct workload clocks_gettimeofday, clocks_time, clocks_timespec_get;
extern const struct workload clocks_other_thread, clocks_other_process;
extern const struct workload clocks_clock, clocks_times, clocks_getrusage;
extern const struct check *const clocks_gettime_checks[], *const clocks_getres_checks[];

typedef int (*clock_function)(int clock, void *time);

/* Defines the four loops of a function that takes a clock and fills a timespec. */
#define CLOCK_LOOPS(name, libc_function, number)                                                   \
    TIMED_LOOP(name##_libc, libc_function((clockid_t)argument, output))                            \
    TIMED_LOOP(name##_vdso, ARCH_VDSO_CALL(clock_function, entry, (int)argument, output))          \
    TIMED_LOOP(name##_syscall, syscall(number, argument, output))                                  \
    TIMED_LOOP(name##_inline, arch_syscall(number, argument, (long)output, 0))

struct split_time {
    int64_t seconds, fraction, per_second;
};

/* What the call's loop has just given, in any of the layouts. */
struct split_time clocks_decode(const struct call *call, long result);
int64_t clocks_reading(const struct call *call, long result);
bool clocks_is_right(const struct call *call, long result);
struct obstacle clocks_require_known(struct call *call);
const char *clocks_explain(const struct call *call, int error);
int64_t clocks_resolution_ns(const struct call *call);
double clocks_offset_s(const struct call *call);
/* The case of clock_gettime that has the call's width of time. */
const struct workload_case *clocks_gettime_like(const struct call *call);
const char *clocks_opt_in_word(const struct workload_case *of);
