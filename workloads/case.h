/* What is measured: a case is one call with its arguments, and a path is a way to make it. */
#ifndef WORKLOADS_CASE_H
#define WORKLOADS_CASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum path {
    PATH_LIBC,
    PATH_VDSO,
    PATH_SYSCALL,
    PATH_INLINE,
    PATH_INT80,
    PATH_VSYSCALL,
    PATH_COUNT
};

/* Indexed by enum path, and ended by NULL. */
extern const char *const path_names[];

enum {
    CALL_OUTPUT_SIZE = 4096,
    FIRST_AUX_CLOCK = 16,
    NO_SYSCALL = -1,
};

struct call;
/* Makes the call `count` times and returns the last result. */
typedef long (*timed_loop)(const struct call *call, uint32_t count);

/* One function, shared by the cases that differ only in its argument. */
struct family {
    const char *function;         /* its name in the kernel and in the vDSO */
    long syscall_number;          /* NO_SYSCALL where the architecture has none */
    timed_loop loops[PATH_COUNT]; /* NULL: no machine has this path */
    uintptr_t vsyscall_address;
    int expected_error;

    /* All optional. prepare() and explain() give the reason why the call is unavailable. */
    const char *(*prepare)(struct call *call);
    const char *(*explain)(const struct call *call, int error);
    bool (*is_right)(const struct call *call, long result);
    int64_t (*resolution_ns)(const struct call *call);
};

enum case_flags {
    CASE_CLASSIC = 1,  /* measured by the classic fixed protocol */
    CASE_32_BIT = 2,   /* exists for 32-bit workers only */
    CASE_OPTIONAL = 4, /* left out, unless named, where the kernel does not know the clock */
};

struct bench_case {
    const char *name;
    const struct family *family;
    long argument; /* a clock id or a length */
    unsigned flags;
};

extern const struct bench_case bench_cases[];
extern const size_t bench_case_count;

const struct bench_case *find_case(const char *name);
/* False for an optional case that this kernel lacks. */
bool case_exists_here(const struct bench_case *of);

/* A case bound to a path. One thread uses it at a time. */
struct call {
    const struct bench_case *of;
    enum path path;
    timed_loop loop;
    void *entry; /* the function, on the paths that call through a pointer */
    long argument;
    void *output; /* CALL_OUTPUT_SIZE bytes, which the calls of one thread may share */
    void *state;  /* vDSO getrandom's */
    size_t state_size;
};

/* NULL, or why this process cannot make the call. Reasons last until the next one is given. */
const char *call_bind(struct call *call, const struct bench_case *of, enum path path, void *output);
/* Spoils the output, so that a call that writes nothing is found out. */
void call_reset(const struct call *call);
/* Judge a loop's result right after it, while errno is the loop's. NULL means no error. */
const char *call_error(const struct call *call, long result);
bool call_is_right(const struct call *call, long result);

#endif
