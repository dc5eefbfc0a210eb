/*
 * A context switch on one CPU as a network service makes it. Two processes pass a byte back and
 * forth over TCP, and each calls write, epoll_wait and read.
 *
 * Both hold both ends of the connection, so that writing to a dead party raises no SIGPIPE. Each
 * learns of the other's death from a lifeline: a socket pair that carries nothing, and hangs up.
 */
#include <sys/epoll.h>
#include <sys/socket.h>

#include "workloads/switch/loopback.h"
#include "workloads/switch/partner.h"

enum role { CALLER, PARTNER, ROLES };

struct socket_pair {
    struct partner partner;
    int connection[ROLES], lifeline[ROLES], epoll[ROLES];
};

#ifdef SYS_epoll_wait
#define WAIT_CALL "epoll_wait"
#define WAIT_FOR(epoll, event, ms) syscall(SYS_epoll_wait, epoll, event, 1L, ms)
#else
#define WAIT_CALL "epoll_pwait"
#define WAIT_FOR(epoll, event, ms) syscall(SYS_epoll_pwait, epoll, event, 1L, ms, NULL, 0L)
#endif

static inline bool await_ping(const struct socket_pair *pair, enum role role)
{
    struct epoll_event event;
    while (WAIT_FOR(pair->epoll[role], &event, -1L) < 0)
        if (errno != EINTR)
            return false;
    if (event.data.fd == pair->connection[role])
        return partner_receive_ping(pair->connection[role]);
    errno = EPIPE;
    return false;
}

static __attribute__((aligned(64))) long round_trips(const struct call *call, uint32_t count)
{
    const struct socket_pair *pair = call->state;
    for (; count; count--)
        if (!partner_send(pair->connection[CALLER], PARTNER_PING) || !await_ping(pair, CALLER))
            return -1;
    return 0;
}

static void serve(void *state)
{
    struct socket_pair *pair = state;
    partner_close(&pair->lifeline[CALLER]);
    while (await_ping(pair, PARTNER) && partner_send(pair->connection[PARTNER], PARTNER_PING))
        continue;
}

static void hand_over(void *state)
{
    struct socket_pair *pair = state;
    partner_close(&pair->lifeline[PARTNER]);
}

static bool watch(int epoll, int fd)
{
    return epoll_ctl(epoll, EPOLL_CTL_ADD, fd, &(struct epoll_event){EPOLLIN, {.fd = fd}}) == 0;
}

static struct obstacle open_epoll(struct socket_pair *pair, enum role role)
{
    const int epoll = pair->epoll[role] = epoll_create1(EPOLL_CLOEXEC);
    if (epoll < 0)
        return call_obstacle(errno == ENOSYS ? REASON_NOT_IN_KERNEL : REASON_SET_UP,
                             "epoll_create1 failed", errno);
    if (!watch(epoll, pair->connection[role]) || !watch(epoll, pair->lifeline[role]))
        return call_obstacle(REASON_SET_UP, "epoll_ctl failed", errno);
    /* A sandbox that denies the wait would otherwise look like a dead partner. */
    return WAIT_FOR(epoll, &(struct epoll_event){0}, 0L) >= 0
               ? NO_OBSTACLE
               : call_obstacle(REASON_SET_UP, WAIT_CALL " failed", errno);
}

static struct obstacle open_sockets(void *state)
{
    struct socket_pair *pair = state;
    for (enum role role = CALLER; role < ROLES; role++)
        pair->connection[role] = pair->lifeline[role] = pair->epoll[role] = -1;
    struct obstacle obstacle =
        socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, pair->lifeline) == 0
            ? loopback_connect(&pair->connection[CALLER], &pair->connection[PARTNER])
            : call_obstacle(REASON_SET_UP, "socketpair failed", errno);
    for (enum role role = CALLER; role < ROLES && !obstacle.text; role++)
        obstacle = open_epoll(pair, role);
    return obstacle;
}

static void close_sockets(void *state)
{
    struct socket_pair *pair = state;
    for (enum role role = CALLER; role < ROLES; role++) {
        partner_close(&pair->epoll[role]);
        partner_close(&pair->connection[role]);
        partner_close(&pair->lifeline[role]);
    }
}

static struct obstacle start_process(struct call *call)
{
    static const struct partner_medium medium = {sizeof(struct socket_pair), open_sockets, serve,
                                                 hand_over, close_sockets};
    return partner_start_process(call, &medium);
}

static const struct workload sockets =
    PARTNER_WORKLOAD(round_trips, start_process, partner_stop_process);

static const struct workload_case cases[] = {
    {"switch-sockets",
     &sockets,
     0,
     {SUITE_CROSSINGS, CROSSING_SWITCH,
      .flags = TRAITS_OF_SWITCH | TRAIT_OTHER_PROCESS | TRAIT_SOCKETS}},
    {0},
};

const struct family sockets_family = {WORKLOAD_VERSION, .cases = cases};
