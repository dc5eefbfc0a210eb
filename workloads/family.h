/* For the files that define families. */
#ifndef WORKLOADS_FAMILY_H
#define WORKLOADS_FAMILY_H

#include <sys/syscall.h>
#include <unistd.h>

#include "workloads/arch/arch.h"
#include "workloads/case.h"

/*
 * Defines a loop with `expression` directly inside. The operands are copied to locals so that they
 * stay in registers; the empty asm stops the compiler from merging or dropping iterations, and the
 * alignment keeps the loop's place in a cache line the same from build to build.
 */
#define TIMED_LOOP(name, expression)                                                               \
    static __attribute__((aligned(64))) long name(const struct call *call, uint32_t count)         \
    {                                                                                              \
        __attribute__((unused)) void *const entry = call->entry;                                   \
        __attribute__((unused)) void *const output = call->output;                                 \
        __attribute__((unused)) const long argument = call->argument;                              \
        long result = 0;                                                                           \
        for (; count; count--) {                                                                   \
            result = (long)(expression);                                                           \
            __asm__ volatile("" : "+r"(result));                                                   \
        }                                                                                          \
        return result;                                                                             \
    }

extern const struct family clock_gettime_family, clock_getres_family;
extern const struct family clock_gettime64_family, clock_getres64_family;
extern const struct family gettimeofday_family, time_family;
extern const struct family getcpu_family, sched_getcpu_family;
extern const struct family getrandom_family, arc4random_family;
extern const struct family getpid_family, getppid_family, invalid_syscall_family, empty_loop_family;

#endif
