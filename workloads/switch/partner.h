/* The other party of a context switch: it shares the caller's CPU, and sends back every ping. */
#pragma once

#include <errno.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "workloads/check/check.h"

enum { PARTNER_PING = 1 };
enum { TRAITS_OF_SWITCH = TRAIT_NEEDS_PARTNER | TRAIT_ASKS_SCHEDULER | TRAIT_KERNEL_ONLY };

/* A round trip takes two switches. */
#define PARTNER_WORKLOAD(round_trips, start, stop)                                                 \
    {                                                                                              \
        .loops = {[PATH_SYSCALL] = (round_trips)}, .operations_per_pass = 2, .set_up = (start),    \
        .tear_down = (stop), .checks = &partner_checks                                             \
    }
extern const struct check_spec partner_checks;

/* What carries the pings to a process and back. */
struct partner_medium {
    size_t size;                          /* of the state, which begins with a struct partner */
    struct obstacle (*open)(void *state); /* close() follows even if this fails */
    void (*serve)(void *state);           /* in the partner, until the caller dies */
    void (*hand_over)(void *state);       /* in the caller: closes what only the partner may hold */
    void (*close)(void *state);
};

struct partner {
    const struct partner_medium *medium;
    pid_t process;
};

/* A set_up() and its tear_down(). */
struct obstacle partner_start_process(struct call *call, const struct partner_medium *medium);
void partner_stop_process(struct call *call);

/* Ends a set-up, given what came of asking for the partner's clock. If it fails, it tears down. */
struct obstacle partner_await(struct call *call, int clock_error);

/* Closes a descriptor unless it is -1, and makes it so. */
void partner_close(int *fd);

static inline bool partner_send(int fd, char byte)
{
    return syscall(SYS_write, fd, &byte, 1L) == 1;
}

/* The end of the file means that the other party has died. */
static inline bool partner_receive_ping(int fd)
{
    char byte = 0;
    long size;
    do
        size = syscall(SYS_read, fd, &byte, 1L);
    while (size < 0 && errno == EINTR);
    if (size == 0)
        errno = EPIPE;
    return size == 1 && byte == PARTNER_PING;
}
