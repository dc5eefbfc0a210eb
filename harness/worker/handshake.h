/*
 * How a worker starts under a wrapper or with a preloaded library. A wrapper may pass on nothing
 * but the standard streams, so the driver knocks on standard input, the worker greets, and the
 * driver's order carries what would be in the environment. The plan follows, as usual.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* By which the driver finds a greeting amid what the wrapper prints. */
#define GREETING_MARK "\177vdsobench ready"
/* What a worker prints if it has no channel. */
#define NO_DRIVER_MESSAGE "vdsobench-worker: this program is for vdsobench to start"

#define RSEQ_OFF_TUNABLE "glibc.pthread.rseq=0"

enum { WIRE_PATH_SIZE = 4096 };

/* As a shell's exit status tells of a signal. */
enum { STATUS_OF_SIGNALS = 128 };

struct wire_greeting {
    char mark[sizeof GREETING_MARK - 1];
    uint32_t cpu_count, first_cpu; /* of its affinity; 0 CPUs if that cannot be read */
    uint32_t is_gvisor;
    uint32_t has_progress; /* the driver's progress page reached it */
};

struct wire_order {
    uint32_t stay; /* leave the plan to a fresh child, and then greet again */
    uint32_t no_rseq;
    char preload[WIRE_PATH_SIZE]; /* may be empty */
};

/* False if no driver knocks. Else the channel is where the protocol has it, with a plan to come. */
bool handshake_make(char **argv);
/* In a worker that an order started afresh: gives up unless it is as ordered. */
void handshake_confirm(void);
