/* The ways to make a call. */
#pragma once

enum path {
    PATH_LIBC,
    PATH_VDSO,
    PATH_SYSCALL,
    PATH_INLINE, /* a bare instruction */
    PATH_INT80,
    PATH_VSYSCALL,
    PATH_COUNT
};

/* Sets of paths, with a bit for each. */
enum {
    PATHS_LIBC = 1 << PATH_LIBC,
    PATHS_VDSO = 1 << PATH_VDSO,
    PATHS_INLINE = 1 << PATH_INLINE,
    PATHS_VSYSCALL = 1 << PATH_VSYSCALL,
    PATHS_DEFAULT = PATHS_LIBC | PATHS_VDSO | 1 << PATH_SYSCALL,
    PATHS_ALL = (1 << PATH_COUNT) - 1,
};

/* Indexed by enum path, and ended by NULL. */
extern const char *const path_names[];
