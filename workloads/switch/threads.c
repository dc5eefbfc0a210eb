/*
 * A context switch between two threads on one CPU. They pass a turn back and forth through a futex,
 * and each sleeps until the turn is its own, so a round trip takes two switches.
 */
#include <errno.h>
#include <linux/futex.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "workloads/check/check.h"

/* The newest 32-bit architectures have only the time64 call. */
#ifndef SYS_futex
#define SYS_futex SYS_futex_time64
#endif

enum turn { TURN_CALLER, TURN_PARTNER, TURN_STOP };

/* Aligned, so that the pairs of several threads share no cache line. */
struct ping_pong {
    _Alignas(128) atomic_uint turn;
    pthread_t partner;
};

static bool give_turn(struct ping_pong *pair, enum turn turn)
{
    atomic_store_explicit(&pair->turn, turn, memory_order_release);
    return syscall(SYS_futex, &pair->turn, FUTEX_WAKE_PRIVATE, 1, NULL) >= 0;
}

static bool sleep_during(struct ping_pong *pair, enum turn turn)
{
    while (atomic_load_explicit(&pair->turn, memory_order_acquire) == turn)
        if (syscall(SYS_futex, &pair->turn, FUTEX_WAIT_PRIVATE, turn, NULL) != 0 &&
            errno != EAGAIN && errno != EINTR)
            return false;
    return true;
}

TIMED_LOOP(round_trips,
           give_turn(call->state, TURN_PARTNER) && sleep_during(call->state, TURN_PARTNER) ? 0 : -1)

static void *be_partner(void *state)
{
    struct ping_pong *pair = state;
    while (sleep_during(pair, TURN_CALLER) && pair->turn != TURN_STOP &&
           give_turn(pair, TURN_CALLER))
        continue;
    return NULL;
}

static void stop_partner(struct call *call)
{
    struct ping_pong *pair = call->state;
    /* A partner that cannot be woken keeps its state, and ends with the process. */
    if (give_turn(pair, TURN_STOP) && pthread_join(pair->partner, NULL) == 0)
        free(pair);
}

static struct obstacle start_partner(struct call *call)
{
    struct ping_pong *pair = aligned_alloc(_Alignof(struct ping_pong), sizeof *pair);
    if (pair)
        atomic_init(&pair->turn, TURN_CALLER);
    if (!pair || pthread_create(&pair->partner, NULL, be_partner, pair) != 0) {
        free(pair);
        return (struct obstacle){REASON_SET_UP, "cannot start a partner thread"};
    }
    call->state = pair;
    if (pthread_getcpuclockid(pair->partner, &call->partner_clock) == 0)
        return NO_OBSTACLE;
    stop_partner(call);
    return (struct obstacle){REASON_SET_UP, "the partner thread has no CPU-time clock"};
}

static bool turn_came_back(const struct call *call, long result)
{
    const struct ping_pong *pair = call->state;
    return result == 0 && pair->turn == TURN_CALLER;
}

static const struct check_spec checks = {.checks = CHECK_LIST(&check_result)};

static const struct workload ping_pong = {
    .loops = {[PATH_SYSCALL] = round_trips},
    .operations_per_pass = 2,
    .set_up = start_partner,
    .tear_down = stop_partner,
    .is_right = turn_came_back,
    .checks = &checks,
};

static const struct workload_case cases[] = {
    {"switch-threads",
     &ping_pong,
     0,
     {SUITE_CROSSINGS, CROSSING_SWITCH, .flags = TRAIT_NEEDS_PARTNER | TRAIT_KERNEL_ONLY}},
    {0},
};

const struct family switch_family = {WORKLOAD_VERSION, .cases = cases};
