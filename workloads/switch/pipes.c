/*
 * A context switch on one CPU, to a thread or to a process. Caller and partner pass a byte back and
 * forth through two pipes, as in `perf bench sched pipe`, so a round trip takes two switches.
 */
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "workloads/check/check.h"

/* Older headers lack these. */
#ifndef SYS_close_range
#define SYS_close_range 436
#endif
enum { UNSHARE_DESCRIPTORS = 2 };

enum { PING = 1, STOP = 2 };
enum { READ_END, WRITE_END };

struct pipe_pair {
    int to_partner[2], to_caller[2];
    pthread_t thread;
    pid_t process;
};

static bool send_byte(const int pipe[2], char byte)
{
    return syscall(SYS_write, pipe[WRITE_END], &byte, 1L) == 1;
}

/* The end of the pipe means that the other party has died. */
static bool receive_ping(const int pipe[2])
{
    char byte = 0;
    long size;
    do
        size = syscall(SYS_read, pipe[READ_END], &byte, 1L);
    while (size < 0 && errno == EINTR);
    if (size == 0)
        errno = EPIPE;
    return size == 1 && byte == PING;
}

/* Not a TIMED_LOOP, which would go on after an error until the pipe is full. */
static __attribute__((aligned(64))) long round_trips(const struct call *call, uint32_t count)
{
    const struct pipe_pair *pair = call->state;
    for (; count; count--)
        if (!send_byte(pair->to_partner, PING) || !receive_ping(pair->to_caller))
            return -1;
    return 0;
}

static void echo(const struct pipe_pair *pair)
{
    while (receive_ping(pair->to_partner) && send_byte(pair->to_caller, PING))
        continue;
}

static void close_end(int *fd)
{
    if (*fd >= 0)
        close(*fd);
    *fd = -1;
}

/* Keeps errno. */
static void close_pair(struct pipe_pair *pair)
{
    const int error = errno;
    for (int end = READ_END; end <= WRITE_END; end++) {
        close_end(&pair->to_partner[end]);
        close_end(&pair->to_caller[end]);
    }
    free(pair);
    errno = error;
}

/* NULL if it cannot be done. */
static struct pipe_pair *open_pair(void)
{
    struct pipe_pair *pair = malloc(sizeof *pair);
    if (!pair)
        return NULL;
    *pair = (struct pipe_pair){{-1, -1}, .to_caller = {-1, -1}};
    if (pipe2(pair->to_partner, O_CLOEXEC) == 0 && pipe2(pair->to_caller, O_CLOEXEC) == 0)
        return pair;
    close_pair(pair);
    return NULL;
}

/* Ends a set-up. After one round trip, the partner's own start is in no timed loop. */
static struct obstacle await_partner(struct call *call, int clock_error)
{
    if (!clock_error && round_trips(call, 1) == 0)
        return NO_OBSTACLE;
    call_tear_down(call);
    return clock_error
               ? call_obstacle(REASON_SET_UP, "the partner has no CPU-time clock", clock_error)
               : (struct obstacle){REASON_WORKER_FAULT, "the partner died at its start"};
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

static void stop_thread(struct call *call)
{
    struct pipe_pair *pair = call->state;
    /* A thread that cannot be told keeps its state, and ends with the process. */
    if (send_byte(pair->to_partner, STOP) && pthread_join(pair->thread, NULL) == 0)
        close_pair(pair);
}

static struct obstacle start_thread(struct call *call)
{
    struct pipe_pair *pair = call->state = open_pair();
    if (!pair)
        return call_obstacle(REASON_SET_UP, "pipe2 failed", errno);
    const int error = pthread_create(&pair->thread, NULL, be_thread, pair);
    if (error) {
        close_pair(pair);
        return call_obstacle(REASON_SET_UP, "cannot start a partner thread", error);
    }
    return await_partner(call, pthread_getcpuclockid(pair->thread, &call->partner_clock));
}

/*
 * The signal ends it with its caller even while it is stopped. If the caller died before the prctl,
 * or a sandbox denies that, the end of the pipe does.
 */
static _Noreturn void be_process(struct pipe_pair *pair)
{
    prctl(PR_SET_PDEATHSIG, (long)SIGKILL, 0L, 0L, 0L);
    close_end(&pair->to_partner[WRITE_END]);
    echo(pair);
    _exit(0);
}

static void stop_process(struct call *call)
{
    struct pipe_pair *pair = call->state;
    if (kill(pair->process, SIGKILL) == 0)
        while (waitpid(pair->process, NULL, 0) < 0 && errno == EINTR)
            continue;
    close_pair(pair);
}

/*
 * Only the partner may hold the end that it writes to, or its death would not end the pipe. The
 * caller keeps both ends of the other, so that writing to a dead partner raises no SIGPIPE.
 */
static struct pipe_pair *fork_partner(void)
{
    struct pipe_pair *pair = open_pair();
    if (!pair)
        return NULL;
    pair->process = fork();
    if (pair->process == 0)
        be_process(pair);
    close_end(&pair->to_caller[WRITE_END]);
    if (pair->process > 0)
        return pair;
    close_pair(pair);
    return NULL;
}

static struct obstacle start_process(struct call *call)
{
    /* One thread at a time, so that no partner inherits the write end of another. */
    static pthread_mutex_t forking = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&forking);
    const struct pipe_pair *pair = call->state = fork_partner();
    pthread_mutex_unlock(&forking);
    if (!pair)
        return call_obstacle(REASON_SET_UP, "cannot start a partner process", errno);
    return await_partner(call, clock_getcpuclockid(pair->process, &call->partner_clock));
}

static const struct check_spec checks = {.checks = CHECK_LIST(&check_result, &check_crossing)};

#define PING_PONG(start, stop)                                                                     \
    {                                                                                              \
        .loops = {[PATH_SYSCALL] = round_trips}, .operations_per_pass = 2, .set_up = (start),      \
        .tear_down = (stop), .checks = &checks                                                     \
    }

static const struct workload threads = PING_PONG(start_thread, stop_thread);
static const struct workload processes = PING_PONG(start_process, stop_process);

enum { PARTNERED = TRAIT_NEEDS_PARTNER | TRAIT_ASKS_SCHEDULER | TRAIT_KERNEL_ONLY };

static const struct workload_case cases[] = {
    {"switch-threads", &threads, 0, {SUITE_CROSSINGS, CROSSING_SWITCH, .flags = PARTNERED}},
    {"switch-processes",
     &processes,
     0,
     {SUITE_CROSSINGS, CROSSING_SWITCH, .flags = PARTNERED | TRAIT_OTHER_PROCESS}},
    {0},
};

const struct family switch_family = {WORKLOAD_VERSION, .cases = cases};
