/* The system calls that the driver, the workers and their libraries make. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* What a system call is needed for. */
enum sandbox_use {
    USE_FILES = 1 << 0,       /* by every command */
    USE_STORING = 1 << 1,     /* to write a folder */
    USE_PROGRAMS = 1 << 2,    /* to start a worker, and by any worker */
    USE_PROBING = 1 << 3,     /* to describe the host, and to talk to a worker */
    USE_TIMING = 1 << 4,      /* by a worker that times */
    USE_CHECKING = 1 << 5,    /* by a worker that verifies */
    USE_CASES = 1 << 6,       /* as what is measured */
    USE_THREADS = 1 << 7,     /* by a worker with several */
    USE_PINNING = 1 << 8,     /* to choose the CPU */
    USE_COUNTING = 1 << 9,    /* for counters */
    USE_OBSERVING = 1 << 10,  /* by the entry probe */
    USE_FILTERS = 1 << 11,    /* by the seccomp conditions */
    USE_TIMENS = 1 << 12,     /* by the time namespace condition */
    USE_MITIGATING = 1 << 13, /* by the speculation conditions */
    USE_REPLACING = 1 << 14,  /* to write over a file */
    USE_RSEQ = 1 << 15,       /* by the condition that does without it */
    USE_TOPOLOGY = 1 << 16,   /* by hwloc */
    USE_STARTING = 1 << 17,   /* by the libc of a static worker */
    USE_WRAPPING = 1 << 18,   /* by --under and the preload condition */
    USE_EXCHANGING = 1 << 19, /* by the threads that pass readings between CPUs */
};

enum { ANY_ERROR = -1 };

struct sandbox_call {
    const char *name;
    unsigned uses;         /* a set of enum sandbox_use */
    unsigned vital_to;     /* those of the uses that cannot do without it */
    long arguments[5];     /* with which it changes nothing and does not block */
    const char *successor; /* libc's choice on an architecture that lacks it */
    int tolerated;         /* an errno that does no harm, or ANY_ERROR */
};

/* The position of the call that sets a limit. */
enum { SANDBOX_LIMITING = 0 };

extern const struct sandbox_call sandbox_calls[];
extern const size_t sandbox_call_count;

/* Whether an errno is one of those with which filters deny a call. */
bool sandbox_call_is_denied(int error);
/* As this architecture names it; NULL if it has no such call. */
const char *sandbox_call_name(const struct sandbox_call *call);
/* Makes the call in this process, and returns the errno with which a filter denied it, or 0. */
int sandbox_call_try(const struct sandbox_call *call);
