/* Correctness checks. Each runs in a process of its own, on one case by one path. */
#ifndef WORKLOADS_VERIFY_CHECK_H
#define WORKLOADS_VERIFY_CHECK_H

#include "workloads/case.h"

#define FORMATTED __attribute__((format(printf, 1, 2)))
#define LENGTH_OF(array) (sizeof(array) / sizeof((array)[0]))

/* What a case calls, whatever the width of its time. Each is a bit, so that they form sets. */
enum function {
    GETTIME = 1 << 0,
    GETRES = 1 << 1,
    GETTIMEOFDAY = 1 << 2,
    TIME = 1 << 3,
    GETCPU = 1 << 4,
    SCHED_GETCPU = 1 << 5,
    GETRANDOM = 1 << 6,
    ARC4RANDOM = 1 << 7,
    CLOCK_READERS = GETTIME | GETTIMEOFDAY | TIME,
    WITH_POINTERS = CLOCK_READERS | GETRES | GETCPU | GETRANDOM,
    EVERY_FUNCTION = WITH_POINTERS | SCHED_GETCPU | ARC4RANDOM,
};

/* 0 for the controls, which have nothing to check. */
enum function function_of(const struct bench_case *of);

enum path_set {
    BY_LIBC = 1 << PATH_LIBC,
    BY_VDSO = 1 << PATH_VDSO,
    BY_SYSCALL = 1 << PATH_SYSCALL,
    BY_VSYSCALL = 1 << PATH_VSYSCALL,
    BY_USUAL_PATHS = BY_LIBC | BY_VDSO | BY_SYSCALL,
};

enum check_flags {
    CHECK_TIMED = 1,       /* repeats for its share of the run's time */
    CHECK_ONCE = 2,        /* the same for all cases of a family, so only the first has it */
    CHECK_EVEN_ERRORS = 4, /* runs even where the kernel refuses the call */
};

struct subject {
    struct call call;
    /* Whether a warm call makes a system call; skips the check where that cannot be observed. */
    bool (*enters_kernel)(const struct call *call);
    const char *preload; /* the companion library, or "" */
};

struct check {
    const char *name;
    unsigned functions, paths, flags;
    void (*run)(const struct subject *subject); /* to return is to pass */
};

extern const struct check checks[];
extern const size_t check_count;

enum verdict { VERDICT_NONE, VERDICT_PASS, VERDICT_SKIP, VERDICT_FAIL, VERDICT_HANG };

struct outcome {
    enum verdict verdict;
    char remark[240];
};

/* Binds the subject's `call.of` and `call.path` in a child, and runs the check there. */
bool run_check(const struct check *check, const struct subject *subject, double seconds,
               struct outcome *outcome);

/* For use inside a check. The first two end it, from any of its threads or children. */
_Noreturn void failed(const char *format, ...) FORMATTED;
_Noreturn void skipped(const char *format, ...) FORMATTED;
void remark(const char *format, ...) FORMATTED;
/* Whether a timed check should make another pass. */
bool time_remains(void);
/* A check that stops calling this has hung. */
void show_sign_of_life(void);
/* Zeroed memory that the check's children share. */
void *shared_memory(size_t size);
/* Runs `work` in a child and gives its exit status. A crash there fails the check. */
int in_child(int (*work)(const void *argument), const void *argument);

#endif
