/* Cases that only a custom worker has. Those with state append what happens to WORKLOAD_LOG. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "workloads/check/check.h"

/* A loop of `prepared` passes is due, on the thread `owner`. */
struct state {
    long owner, prepared;
};

static void log_operation(const struct call *call, const char *operation)
{
    const char *path = getenv("WORKLOAD_LOG");
    FILE *log = path ? fopen(path, "ae") : NULL;
    if (log) {
        fprintf(log, "%s %s %d %ld\n", call->of->name, operation, getpid(), syscall(SYS_gettid));
        fclose(log);
    }
}

static struct obstacle set_up(struct call *call)
{
    struct state *state = malloc(sizeof *state);
    if (!state)
        abort();
    *state = (struct state){syscall(SYS_gettid), -1};
    call->state = state;
    log_operation(call, "set-up");
    return NO_OBSTACLE;
}

static void before_batch(const struct call *call, uint32_t count)
{
    struct state *state = call->state;
    if (state->owner != syscall(SYS_gettid))
        abort();
    if (state->prepared == -1)
        log_operation(call, "before-batch");
    state->prepared = count;
}

static void tear_down(struct call *call)
{
    log_operation(call, "tear-down");
    free(call->state);
    call->state = NULL;
}

/* Ends the worker unless before_batch() has prepared this very loop. */
static long prepared_loop(const struct call *call, uint32_t count)
{
    struct state *state = call->state;
    if (state->prepared != (long)count)
        abort();
    state->prepared = -2;
    for (; count; count--)
        __asm__ volatile("");
    return 0;
}

static struct obstacle refuse(struct call *call)
{
    (void)call;
    return (struct obstacle){REASON_SET_UP, "the device is missing"};
}

static const char *explain(const struct call *call, int error)
{
    (void)call;
    return error == ENODEV ? "this machine has no such device" : NULL;
}

static inline long bare_instruction(void)
{
    __asm__ volatile("nop");
    return 0;
}

TIMED_LOOP(bare_loop, bare_instruction())
TIMED_LOOP(error_loop, -argument)
TIMED_LOOP(pair_loop, syscall(SYS_getppid) + syscall(SYS_getppid))

static const struct check_spec checks = {.checks = CHECK_LIST(&check_result)};

static const struct workload bare = {.loops = {[PATH_INLINE] = bare_loop}};
static const struct workload stateful = {.loops = {prepared_loop},
                                         .set_up = set_up,
                                         .before_batch = before_batch,
                                         .tear_down = tear_down,
                                         .checks = &checks};
static const struct workload unready = {
    .loops = {prepared_loop}, .set_up = refuse, .tear_down = tear_down};
static const struct workload erring = {.loops = {[PATH_INLINE] = error_loop}, .explain = explain};
static const struct workload pair = {.loops = {[PATH_SYSCALL] = pair_loop},
                                     .operations_per_pass = 2};

static const struct workload_case cases[] = {
    {"extra-bare", &bare, 0, {SUITE_CROSSINGS, .crossing = CROSSING_VMEXIT}},
    {"extra-stateful", &stateful, 0, {SUITE_CALLS, .flags = TRAIT_OPTIONAL, .bytes = 7}},
    {"extra-alone", &stateful, 0, {SUITE_CALLS, .flags = TRAIT_OWN_PROCESS}},
    {"extra-unready", &unready, 0, {.suite = SUITE_CALLS}},
    {"extra-partnerless", &stateful, 0, {SUITE_CROSSINGS, .flags = TRAIT_NEEDS_PARTNER}},
    {"extra-explained", &erring, ENODEV, {.suite = SUITE_CROSSINGS}},
    {"extra-unexplained", &erring, EIO, {.suite = SUITE_CROSSINGS}},
    {"extra-pair", &pair, 0, {.suite = SUITE_CROSSINGS}},
    {0},
};

const struct family extra_family = {WORKLOAD_VERSION, .cases = cases};
