/*
 * What a seccomp filter that this process inherited does to the tool's system calls. A filter that
 * kills sends a signal that cannot be caught, so each call is first tried in a child.
 */
#pragma once

#include <stdbool.h>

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
};

enum sandbox_way { BY_ERROR = 1, BY_KILLING = 2, BY_ANY_WAY = BY_ERROR | BY_KILLING };

/* True also where /proc cannot be read. */
bool sandbox_has_filter(void);

/* Such as "a seccomp filter kills for prctl", or NULL. `uses` is a set of enum sandbox_use. */
const char *sandbox_denial(unsigned uses, enum sandbox_way way);

/*
 * Before a command starts: fails if a call is denied that it cannot do without, and warns of those
 * that it may yet be killed for.
 */
bool sandbox_admits(unsigned uses);
