/*
 * A context switch on one CPU, to a thread or to a process. Caller and partner pass a byte back and
 * forth through two pipes, as in `perf bench sched pipe`.
 */
#include <fcntl.h>
#include <pthread.h>
#include <stdlib.h>

#include "workloads/switch/partner.h"

/* Older headers lack these. */
#ifndef SYS_close_range
#define SYS_close_range 436
#endif
enum { UNSHARE_DESCRIPTORS = 2 };

enum { STOP = PARTNER_PING + 1 };
enum { READ_END, WRITE_END };

struct pipe_pair {
    struct partner partner;
    int to_partner[2], to_caller[2];
    pthread_t thread;
};

/* Not a TIMED_LOOP, which would go on after an error until the pipe is full. */
static __attribute__((aligned(64))) long round_trips(const struct call *call, uint32_t count)
{
    const struct pipe_pair *pair = call->state;
    for (; count; count--)
        if (!partner_send(pair->to_partner[WRITE_END], PARTNER_PING) ||
            !partner_receive_ping(pair->to_caller[READ_END]))
            return -1;
    return 0;
}

static void echo(const struct pipe_pair *pair)
{
    while (partner_receive_ping(pair->to_partner[READ_END]) &&
           partner_send(pair->to_caller[WRITE_END], PARTNER_PING))
        continue;
}

static void close_pipes(void *state)
{
    struct pipe_pair *pair = state;
    for (int end = READ_END; end <= WRITE_END; end++) {
        partner_close(&pair->to_partner[end]);
        partner_close(&pair->to_caller[end]);
    }
}

static struct obstacle open_pipes(void *state)
{
    struct pipe_pair *pair = state;
    for (int end = READ_END; end <= WRITE_END; end++)
        pair->to_partner[end] = pair->to_caller[end] = -1;
    return pipe2(pair->to_partner, O_CLOEXEC) == 0 && pipe2(pair->to_caller, O_CLOEXEC) == 0
               ? NO_OBSTACLE
               : call_obstacle(REASON_SET_UP, "pipe2 failed", errno);
}

/*
 * Where a descriptor table is shared, each read and write takes a reference to its file. So the
 * thread takes a table of its own, as a process has, by closing an empty range (Linux 5.9).
 */
static void *be_thread(void *pair)
{
    syscall(SYS_close_range, ~0U, ~0U, UNSHARE_DESCRIPTORS);
    echo(pair);
    return NULL;
}

static void free_pair(struct pipe_pair *pair)
{
    close_pipes(pair);
    free(pair);
}

static void stop_thread(struct call *call)
{
    struct pipe_pair *pair = call->state;
    /* A thread that cannot be told keeps its state, and ends with the process. */
    if (partner_send(pair->to_partner[WRITE_END], STOP) && pthread_join(pair->thread, NULL) == 0)
        free_pair(pair);
}

static struct obstacle create_thread(struct pipe_pair *pair)
{
    const struct obstacle obstacle = open_pipes(pair);
    const int error = obstacle.text ? 0 : pthread_create(&pair->thread, NULL, be_thread, pair);
    return error ? call_obstacle(REASON_SET_UP, "cannot start a partner thread", error) : obstacle;
}

static struct obstacle start_thread(struct call *call)
{
    struct pipe_pair *pair = call->state = malloc(sizeof *pair);
    if (!pair)
        return call_obstacle(REASON_SET_UP, "cannot start a partner thread", errno);
    const struct obstacle obstacle = create_thread(pair);
    if (!obstacle.text)
        return partner_await(call, pthread_getcpuclockid(pair->thread, &call->partner_clock));
    free_pair(pair);
    return obstacle;
}

static void serve(void *state)
{
    struct pipe_pair *pair = state;
    partner_close(&pair->to_partner[WRITE_END]);
    echo(pair);
}

/*
 * Only the partner may hold the end that it writes to, or its death would not end the pipe. The
 * caller keeps both ends of the other, so that writing to a dead partner raises no SIGPIPE.
 */
static void hand_over(void *state)
{
    struct pipe_pair *pair = state;
    partner_close(&pair->to_caller[WRITE_END]);
}

static struct obstacle start_process(struct call *call)
{
    static const struct partner_medium pipes = {sizeof(struct pipe_pair), open_pipes, serve,
                                                hand_over, close_pipes};
    return partner_start_process(call, &pipes);
}

static const struct workload threads = PARTNER_WORKLOAD(round_trips, start_thread, stop_thread);
static const struct workload processes =
    PARTNER_WORKLOAD(round_trips, start_process, partner_stop_process);

static const struct workload_case cases[] = {
    {"switch-threads", &threads, 0, {SUITE_CROSSINGS, CROSSING_SWITCH, .flags = TRAITS_OF_SWITCH}},
    {"switch-processes",
     &processes,
     0,
     {SUITE_CROSSINGS, CROSSING_SWITCH, .flags = TRAITS_OF_SWITCH | TRAIT_OTHER_PROCESS}},
    {0},
};

const struct family pipes_family = {WORKLOAD_VERSION, .cases = cases};
