#include "workloads/clocks/owner.h"

#include <errno.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "workloads/call.h"

enum { CALLER_END, OWNER_END };

/* The caller sends a CPU to run on, or STOP. The owner answers 0 once it has started or moved. */
enum { STOP = -1 };

struct owner {
    int sockets[2];
    atomic_bool stops; /* for a thread; a process is killed */
    pthread_t thread;
    pid_t process; /* 0 for a thread */
};

static bool send_word(int socket, int32_t word)
{
    return send(socket, &word, sizeof word, MSG_NOSIGNAL) == sizeof word;
}

/* STOP if the other party has died. */
static int32_t receive_word(int socket)
{
    int32_t word;
    ssize_t size;
    do
        size = recv(socket, &word, sizeof word, 0);
    while (size < 0 && errno == EINTR);
    return size == sizeof word ? word : STOP;
}

static bool move_to(uint32_t cpu)
{
    enum { MOST_CPUS = 8192 };
    cpu_set_t sets[MOST_CPUS / CPU_SETSIZE] = {0};
    CPU_SET_S(cpu, sizeof sets, sets);
    return sched_setaffinity(0, sizeof sets, sets) == 0;
}

/* Looks for the caller's death only rarely, since a tracer's stop would update the clock. */
static void spin(const struct owner *owner)
{
    enum { SPINS_PER_LOOK = 1 << 28 };
    char byte;
    do {
        for (int i = 0; i < SPINS_PER_LOOK; i++)
            if (atomic_load_explicit(&owner->stops, memory_order_relaxed))
                return;
    } while (recv(owner->sockets[OWNER_END], &byte, 1, MSG_DONTWAIT) < 0 && errno == EAGAIN);
}

static void *serve(void *state)
{
    const struct owner *owner = state;
    const int socket = owner->sockets[OWNER_END];
    const int32_t cpu = send_word(socket, 0) ? receive_word(socket) : STOP;
    const bool moved = cpu != STOP && move_to((uint32_t)cpu);
    if (send_word(socket, moved ? 0 : STOP) && moved)
        spin(owner);
    return NULL;
}

/* NULL if it cannot be done. */
static struct owner *open_owner(void)
{
    struct owner *owner = calloc(1, sizeof *owner);
    if (owner && socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, owner->sockets) == 0)
        return owner;
    free(owner);
    return NULL;
}

static void close_owner(struct owner *owner)
{
    close(owner->sockets[CALLER_END]);
    if (owner->process <= 0)
        close(owner->sockets[OWNER_END]);
    free(owner);
}

/* Its answer may preempt the owner, which shares this CPU. The nap lets it go on to its sleep. */
static struct obstacle await_sleep(struct call *call, clockid_t clock)
{
    static const struct timespec nap = {.tv_nsec = 50000};
    const struct owner *owner = call->state;
    if (receive_word(owner->sockets[CALLER_END]) != 0) {
        owner_stop(call);
        return (struct obstacle){REASON_WORKER_FAULT, "the clock's owner died at its start"};
    }
    clock_nanosleep(CLOCK_MONOTONIC, 0, &nap, NULL);
    call->argument = clock;
    return NO_OBSTACLE;
}

struct obstacle owner_start_thread(struct call *call)
{
    struct owner *owner = call->state = open_owner();
    if (!owner)
        return call_obstacle(REASON_SET_UP, "socketpair failed", errno);
    int error = pthread_create(&owner->thread, NULL, serve, owner);
    if (error) {
        close_owner(owner);
        return call_obstacle(REASON_SET_UP, "cannot start another thread", error);
    }
    clockid_t clock;
    error = pthread_getcpuclockid(owner->thread, &clock);
    if (!error)
        return await_sleep(call, clock);
    owner_stop(call);
    return call_obstacle(REASON_SET_UP, "the other thread has no CPU-time clock", error);
}

/*
 * The signal ends it with its caller even while it is stopped. If the caller died before the prctl,
 * or a sandbox denies that, the end of the socket does.
 */
static _Noreturn void be_process(struct owner *owner)
{
    prctl(PR_SET_PDEATHSIG, (long)SIGKILL, 0L, 0L, 0L);
    close(owner->sockets[CALLER_END]);
    serve(owner);
    _exit(0);
}

/* NULL, with errno, if it cannot be done. */
static struct owner *fork_owner(void)
{
    struct owner *owner = open_owner();
    if (!owner)
        return NULL;
    owner->process = fork();
    if (owner->process == 0)
        be_process(owner);
    if (owner->process > 0) {
        close(owner->sockets[OWNER_END]);
        return owner;
    }
    const int error = errno;
    close_owner(owner);
    errno = error;
    return NULL;
}

/* What clock_getcpuclockid() gives, without its clock_getres, which changes the clock's cost. */
static clockid_t clock_of_process(pid_t process)
{
    enum { CPUCLOCK_SCHED = 2, KIND_BITS = 3 };
    return (clockid_t)(~(uint32_t)process << KIND_BITS | CPUCLOCK_SCHED);
}

struct obstacle owner_start_process(struct call *call)
{
    /* One thread at a time, so that no owner inherits the end by which another's death shows. */
    static pthread_mutex_t forking = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&forking);
    const struct owner *owner = call->state = fork_owner();
    pthread_mutex_unlock(&forking);
    if (!owner)
        return call_obstacle(REASON_SET_UP, "cannot start another process", errno);
    return await_sleep(call, clock_of_process(owner->process));
}

bool owner_run(const struct call *call, uint32_t cpu)
{
    const struct owner *owner = call->state;
    const int socket = owner->sockets[CALLER_END];
    return cpu <= INT32_MAX && send_word(socket, (int32_t)cpu) && receive_word(socket) == 0;
}

void owner_stop(struct call *call)
{
    struct owner *owner = call->state;
    if (owner->process) {
        if (kill(owner->process, SIGKILL) == 0)
            while (waitpid(owner->process, NULL, 0) < 0 && errno == EINTR)
                continue;
        close_owner(owner);
        return;
    }
    atomic_store(&owner->stops, true);
    /* A thread that cannot be told keeps its state, and ends with the process. */
    if (send_word(owner->sockets[CALLER_END], STOP) && pthread_join(owner->thread, NULL) == 0)
        close_owner(owner);
}
