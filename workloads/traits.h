/*
 * What a case says of itself. The worker lists it, results store it, and all other code asks these
 * traits instead of the case's name. docs/reference/result-format.md explains the stored words.
 */
#pragma once

#include <stdint.h>

/* A run measures SUITE_CALLS unless it names another suite, or a case of one. */
enum suite { SUITE_UNKNOWN, SUITE_CALLS, SUITE_CROSSINGS, SUITE_CLOCKS, SUITE_PLUGIN };

/*
 * The boundary that one operation crosses. A case that leaves it unknown gets CROSSING_SYSCALL or
 * CROSSING_NONE from the entry probe, row by row.
 */
enum crossing {
    CROSSING_UNKNOWN,
    CROSSING_NONE,
    CROSSING_SYSCALL,
    CROSSING_FAULT,
    CROSSING_SIGNAL,
    CROSSING_SWITCH,
    CROSSING_VMEXIT,
};

enum trait {
    /* What the call returns: at most one of these. */
    TRAIT_PRECISE_TIME = 1 << 0,
    TRAIT_COARSE_TIME = 1 << 1,
    TRAIT_SECONDS = 1 << 2,
    TRAIT_RESOLUTION = 1 << 3,
    TRAIT_LOCATION = 1 << 4,
    TRAIT_RANDOM = 1 << 5,

    /* How the kernel serves it. */
    TRAIT_READS_CLOCKSOURCE = 1 << 6,
    TRAIT_ASKS_SCHEDULER = 1 << 7, /* dearer while another task waits for the CPU */
    TRAIT_KERNEL_ONLY = 1 << 8,    /* enters the kernel by design, on every path */
    TRAIT_LATE_IN_VDSO = 1 << 9,   /* served in user space only since the generic vDSO */
    TRAIT_OPTIONAL = 1 << 10,      /* a kernel may be built without it */
    TRAIT_TIME64 = 1 << 11,        /* the 64-bit time call of a 32-bit worker */

    /* What it needs from the harness. */
    TRAIT_NEEDS_PARTNER = 1 << 12, /* a second thread or process on the same CPU */
    TRAIT_OWN_PROCESS = 1 << 13,   /* a worker that it shares with no other row */

    /* Its part in a run and a report. */
    TRAIT_CLASSIC = 1 << 14,  /* measured by --method fixed */
    TRAIT_HEADLINE = 1 << 15, /* stands for its family where there is no room for all */
    TRAIT_MINIMAL = 1 << 16,  /* does next to nothing in the kernel, and so prices the entry */
    TRAIT_NO_CALL = 1 << 17,  /* the loop alone */

    /* What the probe found. */
    TRAIT_SLEEPS = 1 << 18, /* it waits, so its time is no number of cycles */

    /* What kind of clock it is. One of CPU time has TRAIT_ASKS_SCHEDULER. */
    TRAIT_COUNTER = 1 << 19,  /* the CPU's own, in ticks; with TRAIT_HEADLINE, read in order */
    TRAIT_SETTABLE = 1 << 20, /* somebody may set it back */
    TRAIT_DEVICE = 1 << 21,   /* a device's, so its cost is no number of cycles */

    /* Which crossing of its kind it is. */
    TRAIT_DEEP = 1 << 22,          /* a system call that makes many calls within the kernel */
    TRAIT_OTHER_PROCESS = 1 << 23, /* a switch to another address space */
    TRAIT_SOCKETS = 1 << 24,       /* a switch by TCP and epoll: three system calls, and not two */
};

/* A case with one of these is a clock. */
enum { TRAITS_OF_CLOCK = TRAIT_PRECISE_TIME | TRAIT_COARSE_TIME | TRAIT_SECONDS | TRAIT_COUNTER };

/* A case with one of these is a service that the vDSO may offer. */
enum { TRAITS_OF_SERVICE = TRAIT_READS_CLOCKSOURCE - 1 };

/* Of fixed widths, since it also travels from a 32-bit worker to the driver. */
struct traits {
    uint32_t suite;    /* enum suite */
    uint32_t crossing; /* enum crossing */
    uint32_t flags;    /* of enum trait */
    uint32_t bytes;    /* that one call returns, if the case is one of a series of sizes; else 0 */
};
