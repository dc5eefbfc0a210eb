/*
 * The interface between what is measured and the worker that times it. A workload is a table of
 * operations; a case is a workload with a name, an argument and traits; a family is a list of
 * cases.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <time.h>

#include "workloads/path.h"
#include "workloads/reason.h"
#include "workloads/traits.h"

/* Any change to a struct here needs a new version. */
enum { WORKLOAD_VERSION = 4 };

enum { CALL_OUTPUT_SIZE = 4096, NO_SYSCALL = -1 };

struct call;
/*
 * Makes `count` passes, which may be none, and returns the last result. An error is -1 with errno
 * on the libc and syscall paths, and -errno on the others, which ARCH_VDSO_CALL gives for the vDSO.
 * With TRAIT_NEEDS_PARTNER, EPIPE means that the partner has died.
 */
typedef long (*timed_loop)(const struct call *call, uint32_t count);

/* A case bound to a path, for one thread. */
struct call {
    const struct workload_case *of;
    enum path path;
    timed_loop loop;
    void *entry; /* the function, on the paths that call through a pointer */
    long argument;
    void *output; /* CALL_OUTPUT_SIZE bytes, which the calls of one thread may share */

    /* For set_up() to fill in. */
    void *state;
    size_t state_size;
    clockid_t partner_clock; /* with TRAIT_NEEDS_PARTNER: the partner's CPU-time clock */
};

/* Why a call cannot be made. `text` is NULL if it can. */
struct obstacle {
    enum reason code;
    const char *text;
};
#define NO_OBSTACLE ((struct obstacle){REASON_NONE, NULL})

/* Only `loops` is required. */
struct workload {
    timed_loop loops[PATH_COUNT]; /* NULL: no machine has this path */
    uint32_t operations_per_pass; /* by which figures are divided; 0 means 1 */
    uint32_t most_passes; /* that before_batch() can prepare, if not 0; longer loops are split */

    /* For a function that the kernel offers. Without a name, the loops need nothing looked up. */
    const char *function; /* its name in the kernel and in the vDSO */
    long syscall_number;  /* NO_SYSCALL where the architecture has none */
    uintptr_t vsyscall_address;

    /*
     * Runs on the thread that will make the calls, once that is pinned, so a partner that it starts
     * inherits the CPU. If it gives an obstacle, no other operation follows.
     */
    struct obstacle (*set_up)(struct call *call);
    /* Runs untimed before every loop, which will make `count` passes. */
    void (*before_batch)(const struct call *call, uint32_t count);
    /*
     * Undoes set_up(). A worker that fails skips it, and so does the entry probe's child, which can
     * make no more system calls: leave nothing that outlives the process.
     */
    void (*tear_down)(struct call *call);

    int expected_error;
    bool (*is_right)(const struct call *call, long result);
    /* What the kernel or the machine lacks, if that is the cause of an errno; else NULL. */
    const char *(*explain)(const struct call *call, int error);
    int64_t (*resolution_ns)(const struct call *call);
    /* For a clock: how far its reading lies ahead of the kernel's, or 0 if that cannot be told. */
    double (*offset_s)(const struct call *call);
    /* For a clock: what the loop that gave `result` last read, in ns; a counter's is in ticks. */
    int64_t (*reading)(const struct call *call, long result);
    /*
     * For the CPU-time clock of another task, which stands while that sleeps: has the task run on
     * that CPU until tear_down(). False if it cannot.
     */
    bool (*run_owner)(const struct call *call, uint32_t cpu);

    /* For a case whose crossing depends on the machine, and which so declares none. */
    enum crossing (*crossing_here)(void);
    /* With CROSSING_SIGNAL: how many this thread has handled, which the kernel does not count. */
    uint32_t (*signals_handled)(void);

    uint32_t path_traits[PATH_COUNT]; /* of enum trait, that only one path has */
    /* A word that a glob must contain to choose the case on this machine; NULL if none need. */
    const char *(*opt_in_word)(const struct workload_case *of);
    const struct check_spec *checks; /* for `verify`: see workloads/check/check.h */
};

struct workload_case {
    const char *name; /* of at most 63 bytes; NULL ends a list */
    const struct workload *workload;
    long argument; /* such as a clock id or a length */
    struct traits traits;
};

struct family {
    uint32_t version; /* WORKLOAD_VERSION */
    const struct workload_case *cases;
    const char *short_list; /* optional: how a message lists the names, where they are many */
    /*
     * Optional, for a series too long to list: fills in `of` if the name that it has is a member's.
     * Gives NULL, or what is wrong with a name that was meant as one.
     */
    const char *(*make_case)(struct workload_case *of);
    /*
     * Optional, with make_case: calls `add`, which gives NULL if it could, with the name of each
     * further member that this machine has. Every run lists them, under whatever sandbox.
     */
    void (*find_cases)(const char *(*add)(const char *name));
};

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
