/*
 * The calling thread only supervises. It moves the two others to their CPUs and back, since a
 * thread that has gone to a CPU which a real-time task holds can neither return nor even exit.
 */
#include "workloads/exchange.h"

#include <errno.h>
#include <math.h>
#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "workloads/arch/arch.h"

enum { MOST_CPUS = 8192, WIDEST_LINE = 256, WARM_READINGS = 64 };
/* The first, and the last of each player. */
enum { UNCOUNTED_TURNS = 3 };
enum { POLL_NS = 1000000, LEAST_SPAN_NS = 2000000 };
/* How long to wait for enough readings: over all pairs, and for each at least. */
enum { PATIENCE_NS = 2000000000, LEAST_PATIENCE_NS = 50000000 };
enum { SPINS_PER_NAP = 1 << 20, READINGS_PER_NAP = 4096 };

struct player {
    _Alignas(WIDEST_LINE) char output[CALL_OUTPUT_SIZE];
    struct rally *rally;
    pthread_t thread;
    sem_t gate; /* opens once to start, and once to exit */
    uint32_t cpu, first_turn;
    struct call call;
    bool failed;
    uint64_t readings, backwards;
    int64_t latest, least_lead, least_advance;
};

struct rally {
    struct {
        _Alignas(WIDEST_LINE) atomic_uint turn; /* how many readings have been put here */
        int64_t reading;
    } line;
    _Alignas(WIDEST_LINE) atomic_bool over;
    atomic_bool has_moved;
    const struct exchange_plan *plan;
    struct player players[2];
};

static void nap(long ns)
{
    clock_nanosleep(CLOCK_MONOTONIC, 0, &(struct timespec){.tv_nsec = ns}, NULL);
}

/*
 * The counter is no memory, so an acquiring load does not hold it back: the CPU may guess that the
 * wait is over, and read it early. Nothing is needed after it, since the store carries its value.
 */
static inline void finish_loads(void)
{
    if (!*ARCH_FENCE)
        atomic_thread_fence(memory_order_seq_cst);
    __asm__ volatile(ARCH_FENCE : : : "memory");
}

/* False once the exchange is over. A nap shifts two threads whose time slices alternate. */
static bool await_turn(struct rally *rally, uint32_t turn)
{
    for (uint32_t spins = 1; atomic_load_explicit(&rally->line.turn, memory_order_acquire) != turn;
         spins++) {
        if (atomic_load_explicit(&rally->over, memory_order_relaxed))
            return false;
        if (spins % SPINS_PER_NAP == 0)
            nap(1);
    }
    return true;
}

static int64_t difference(int64_t later, int64_t earlier)
{
    return (int64_t)((uint64_t)later - (uint64_t)earlier);
}

/* Checks the loop's result, and readies the next. False if it is wrong. */
static bool take_reading(struct player *player, long result, int64_t reading)
{
    const int64_t advance = difference(reading, player->latest);
    if (advance > 0 && advance < player->least_advance) {
        player->least_advance = advance;
        player->rally->has_moved = true;
    }
    player->latest = reading;
    player->failed |= !call_is_right(&player->call, result);
    call_reset(&player->call);
    return !player->failed;
}

/* Back to back, so that the least advance is that of a call and not of a round trip. */
static bool warm_up(struct player *player)
{
    const struct call *call = &player->call;
    call_reset(call);
    player->latest = call_read(call);
    for (int i = 0; i < WARM_READINGS && !player->failed; i++) {
        finish_loads();
        const long result = call->loop(call, 1);
        take_reading(player, result, call->of->workload->reading(call, result));
    }
    return !player->failed;
}

static void take_turns(struct player *player)
{
    struct rally *rally = player->rally;
    const struct call *call = &player->call;
    for (uint32_t turn = player->first_turn; await_turn(rally, turn); turn += 2) {
        const int64_t received = rally->line.reading;
        finish_loads();
        const long result = call->loop(call, 1);
        const int64_t reading = call->of->workload->reading(call, result);
        rally->line.reading = reading;
        atomic_store_explicit(&rally->line.turn, turn + 1, memory_order_release);
        /* Once it is over, either reading may be from another CPU. */
        if (!take_reading(player, result, reading) || rally->over)
            return;
        /* The first turn has received nothing. */
        if (turn == 0)
            continue;
        const int64_t lead = difference(reading, received);
        player->least_lead = lead < player->least_lead ? lead : player->least_lead;
        player->backwards += lead < 0;
        /* Under SCHED_FIFO, nothing else lets the supervisor run. */
        if (++player->readings % READINGS_PER_NAP == 0)
            nap(1);
    }
}

static void pass_gate(struct player *player)
{
    while (sem_wait(&player->gate) != 0 && errno == EINTR)
        continue;
}

static void *play(void *argument)
{
    struct player *player = argument;
    const struct exchange_plan *plan = player->rally->plan;
    pass_gate(player);
    player->failed = call_bind(&player->call, plan->of, plan->path, player->output).text;
    if (!player->failed) {
        if (warm_up(player))
            take_turns(player);
        call_tear_down(&player->call);
    }
    if (player->failed)
        player->rally->over = true;
    pass_gate(player);
    return NULL;
}

/* Gives an errno, or 0. */
static int pin(const struct player *player, uint32_t cpu)
{
    cpu_set_t set[MOST_CPUS / CPU_SETSIZE] = {0};
    CPU_SET_S(cpu, sizeof set, set);
    return pthread_setaffinity_np(player->thread, sizeof set, set);
}

/* The kernel widens the affinity of a thread whose CPU goes offline or leaves its cpuset. */
static bool has_stayed(const struct player *player)
{
    cpu_set_t set[MOST_CPUS / CPU_SETSIZE] = {0};
    return pthread_getaffinity_np(player->thread, sizeof set, set) == 0 &&
           CPU_COUNT_S(sizeof set, set) == 1 && CPU_ISSET_S(player->cpu, sizeof set, set);
}

/* Brings the thread to this CPU, where it is sure to run, and lets it exit. */
static void recall(struct player *player)
{
    unsigned here;
    if (syscall(SYS_getcpu, &here, NULL, NULL) == 0)
        pin(player, here);
    sem_post(&player->gate);
}

struct limits {
    double span_ns, patience_ns;
    bool awaits_advance;
};

static void supervise(struct rally *rally, struct limits limits)
{
    const uint64_t start_ns = rally->plan->now_ns();
    while (!rally->over) {
        nap(POLL_NS);
        const double spent_ns = (double)(rally->plan->now_ns() - start_ns);
        const bool enough = rally->line.turn > EXCHANGE_ENOUGH_READINGS + UNCOUNTED_TURNS &&
                            (rally->has_moved || !limits.awaits_advance);
        if (spent_ns >= limits.span_ns && (enough || spent_ns >= limits.patience_ns))
            return;
    }
}

static double in_ns(const struct rally *rally, int64_t units)
{
    return units == INT64_MAX ? NAN : (double)units * rally->plan->unit_ns;
}

static void sum_up(const struct rally *rally, struct exchange *exchange)
{
    const struct player *one = &rally->players[0], *other = &rally->players[1];
    exchange->readings = one->readings + other->readings;
    exchange->backwards = one->backwards + other->backwards;
    exchange->there_ns = in_ns(rally, other->least_lead);
    exchange->back_ns = in_ns(rally, one->least_lead);
    exchange->advance_ns =
        in_ns(rally, one->least_advance < other->least_advance ? one->least_advance
                                                               : other->least_advance);
}

/* Starts a thread that waits at its gate. Gives an errno, or 0. */
static int start_player(struct rally *rally, uint32_t place, uint32_t cpu)
{
    struct player *player = &rally->players[place];
    *player = (struct player){.rally = rally,
                              .cpu = cpu,
                              .first_turn = place,
                              .least_lead = INT64_MAX,
                              .least_advance = INT64_MAX};
    return sem_init(&player->gate, 0, 0) == 0 ? pthread_create(&player->thread, NULL, play, player)
                                              : errno;
}

/* Ends the exchange. False if a thread had lost its CPU. */
static bool finish(struct rally *rally, uint32_t started)
{
    bool stayed = true;
    rally->over = true;
    for (uint32_t i = 0; i < started; i++) {
        stayed &= has_stayed(&rally->players[i]);
        recall(&rally->players[i]);
    }
    for (uint32_t i = 0; i < started; i++) {
        pthread_join(rally->players[i].thread, NULL);
        sem_destroy(&rally->players[i].gate);
    }
    return stayed;
}

static struct obstacle run_pair(const struct exchange_plan *plan, struct limits limits,
                                struct exchange *exchange)
{
    const uint32_t cpus[] = {exchange->cpu, exchange->other_cpu};
    *exchange = (struct exchange){cpus[0], cpus[1], 0, 0, NAN, NAN, NAN};
    struct rally rally = {.plan = plan};
    uint32_t started = 0;
    int unstarted = 0, unpinned = 0;
    while (started < 2 && !(unstarted = start_player(&rally, started, cpus[started])))
        started++;
    for (uint32_t i = 0; i < started && !unpinned; i++)
        unpinned = pin(&rally.players[i], cpus[i]);
    rally.over = unstarted || unpinned;
    for (uint32_t i = 0; i < started; i++)
        sem_post(&rally.players[i].gate);
    supervise(&rally, limits);
    const bool stayed = finish(&rally, started);
    if (unstarted)
        return call_obstacle(REASON_PLACEMENT, "cannot start a thread", unstarted);
    /* EINVAL means that the CPU is gone, which costs only its own pairs. */
    if (unpinned && unpinned != EINVAL)
        return call_obstacle(REASON_PLACEMENT, "cannot pin a thread", unpinned);
    if (rally.players[0].failed || rally.players[1].failed)
        return (struct obstacle){REASON_WORKER_FAULT, "the clock gave an error or a wrong result"};
    if (stayed)
        sum_up(&rally, exchange);
    return NO_OBSTACLE;
}

static double share_of(double total_ns, size_t count, double least_ns)
{
    const double share_ns = total_ns / (double)count;
    return share_ns > least_ns ? share_ns : least_ns;
}

struct obstacle exchange_run(const struct exchange_plan *plan, struct exchange *exchanges,
                             size_t count)
{
    struct obstacle obstacle = NO_OBSTACLE;
    for (size_t i = 0; i < count && !obstacle.text; i++) {
        /* A coarse clock may outlast a pair's span. Its step is the same for all pairs. */
        const struct limits limits = {share_of(plan->span_ns, count, LEAST_SPAN_NS),
                                      share_of(PATIENCE_NS, count, LEAST_PATIENCE_NS),
                                      .awaits_advance = i == 0};
        obstacle = run_pair(plan, limits, &exchanges[i]);
    }
    return obstacle;
}
