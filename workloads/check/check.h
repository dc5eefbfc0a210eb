/* Correctness checks. Each runs in a process of its own, on one case by one path. */
#pragma once

#include "workloads/call.h"

#define LENGTH_OF(array) (sizeof(array) / sizeof((array)[0]))

enum check_flags {
    CHECK_TIMED = 1,       /* repeats for its share of the run's time */
    CHECK_ONCE = 2,        /* the same for all cases of a workload, so only the first has it */
    CHECK_EVEN_ERRORS = 4, /* runs even where the kernel refuses the call */
};

struct check_subject {
    struct call call;
    /* Whether a warm call makes a system call; skips the check where that cannot be observed. */
    bool (*enters_kernel)(const struct call *call);
    const char *preload; /* the companion library, or "" */
    /* Skips the check where a thread's CPU is only a sandbox's number. */
    void (*require_real_cpus)(void);
    double seconds; /* a timed check's share */
};

struct check {
    const char *name;
    unsigned paths, flags;
    void (*run)(const struct check_subject *subject); /* passes by returning */
    /* Optional: what runs after check_restart(). It gives an exit status. */
    int (*restarted)(const struct call *call);
    uint32_t traits; /* of enum trait: only a case with all of these has the check */
};

enum { CHECK_ARGUMENTS = 3 };

enum argument_role {
    ARGUMENT_UNUSED,
    ARGUMENT_NUMBER,   /* the case's own, such as a clock or a length */
    ARGUMENT_REQUIRED, /* a pointer that must be writable */
    ARGUMENT_NON_NULL, /* the same, but what NULL does is undefined */
    ARGUMENT_OPTIONAL, /* must be writable or NULL */
    ARGUMENT_IGNORED,  /* may be anything */
};

/* A workload's checks, and what the checks that suit any workload must know of it. */
struct check_spec {
    const struct check *const *checks; /* in the order in which they run, and ended by NULL */

    /* For invoke(), which passes other arguments than the loop does. */
    void *libc_function;
    enum argument_role roles[CHECK_ARGUMENTS];
    enum argument_role libc_roles[CHECK_ARGUMENTS]; /* where they differ */
    enum { RETURNS_INT, RETURNS_LONG } returns;
    bool bad_pointer_ends_asan; /* AddressSanitizer's version of the libc function exits */

    bool may_be_enosys;         /* an old kernel lacks the system call */
    void (*await_kernel)(void); /* optional: returns once the call would not block */
};
#define CHECK_LIST(...) ((const struct check *const[]){__VA_ARGS__, NULL})

/* The checks that suit any workload. All but the first are for functions that the kernel offers. */
extern const struct check check_result, check_symbol_version, check_pointers, check_timens_entry;
/* check_result, for a case that is a bare instruction. */
extern const struct check check_bare_result;
/* For a case that declares a page fault, a signal or a switch. */
extern const struct check check_crossing;
/* For the clock and the counter that stand for their families. */
extern const struct check check_skew, check_counter_skew;
/* The pairs of CPUs for those, such as "0:1,0:2". A worker of release 1.0 passes over it. */
#define CHECK_PAIRS_VARIABLE "VDSOBENCH_CPU_PAIRS"

enum check_status {
    CHECK_UNFINISHED,
    CHECK_PASSED,
    CHECK_SKIPPED,
    CHECK_KILLED, /* by a seccomp filter, for the call under test or for any other */
    CHECK_FAILED,
    CHECK_HUNG,
};

struct check_outcome {
    enum check_status status;
    char remark[240];
};

/* Runs `body` in a child, as a check. False, with errno, if the child cannot be run. */
bool check_isolate(void (*body)(const void *argument), const void *argument,
                   struct check_outcome *outcome);

/* The rest is for use inside a check. These three end it, from any of its threads or children. */
#define check_fail(...) (check_remark(__VA_ARGS__), check_end(CHECK_FAILED))
#define check_skip(...) (check_remark(__VA_ARGS__), check_end(CHECK_SKIPPED))
_Noreturn void check_end(enum check_status status);
void check_remark(const char *format, ...) __attribute__((format(printf, 1, 2)));
void check_start_timer(double seconds);
/* Whether a timed check should make another pass. */
bool check_time_remains(void);
/* A check that stops calling this is taken to hang. */
void check_note_progress(void);
/* Skips the check unless at least `wanted` CPUs are allowed; gives their number. */
unsigned check_require_cpus(unsigned wanted);
/* Then gives the allowed CPU at `turn`, modulo their number. */
unsigned check_cpu_at(unsigned turn);
/* The same, and pins this thread to it. */
unsigned check_move_to_cpu(unsigned turn);
/* Zeroed memory that the check's children share. */
void *check_shared_memory(size_t size);
/* Runs `work` in a child and gives its exit status. A crash there fails the check. */
int check_in_child(int (*work)(const void *argument), const void *argument);

/* Replaces the process with the worker, started as `verify CHECK_RESTART_WORD CHECK CASE PATH`. */
_Noreturn void check_restart(const struct check *check, const struct call *call);
#define CHECK_RESTART_WORD "--restarted"
