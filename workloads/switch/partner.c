#include "workloads/switch/partner.h"

#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>

const struct check_spec partner_checks = {.checks = CHECK_LIST(&check_result, &check_crossing)};

void partner_close(int *fd)
{
    if (*fd >= 0)
        close(*fd);
    *fd = -1;
}

/* After one round trip, the partner's own start is in no timed loop. */
struct obstacle partner_await(struct call *call, int clock_error)
{
    if (!clock_error && call->loop(call, 1) == 0)
        return NO_OBSTACLE;
    call_tear_down(call);
    return clock_error
               ? call_obstacle(REASON_SET_UP, "the partner has no CPU-time clock", clock_error)
               : (struct obstacle){REASON_WORKER_FAULT, "the partner died at its start"};
}

/*
 * The signal ends it with its caller even while it is stopped. If the caller died before the prctl,
 * or a sandbox denies that, the medium tells it.
 */
static _Noreturn void be_process(struct partner *partner)
{
    prctl(PR_SET_PDEATHSIG, (long)SIGKILL, 0L, 0L, 0L);
    partner->medium->serve(partner);
    _exit(0);
}

static struct obstacle fork_process(struct partner *partner)
{
    const struct obstacle obstacle = partner->medium->open(partner);
    if (obstacle.text)
        return obstacle;
    partner->process = fork();
    if (partner->process < 0)
        return call_obstacle(REASON_SET_UP, "cannot start a partner process", errno);
    if (partner->process == 0)
        be_process(partner);
    partner->medium->hand_over(partner);
    return NO_OBSTACLE;
}

void partner_stop_process(struct call *call)
{
    struct partner *partner = call->state;
    if (partner->process > 0 && kill(partner->process, SIGKILL) == 0)
        while (waitpid(partner->process, NULL, 0) < 0 && errno == EINTR)
            continue;
    partner->medium->close(partner);
    free(partner);
}

struct obstacle partner_start_process(struct call *call, const struct partner_medium *medium)
{
    /* One thread at a time, so that no partner inherits what only another may hold. */
    static pthread_mutex_t forking = PTHREAD_MUTEX_INITIALIZER;
    struct partner *partner = call->state = malloc(medium->size);
    if (!partner)
        return call_obstacle(REASON_SET_UP, "cannot start a partner process", errno);
    *partner = (struct partner){.medium = medium};
    pthread_mutex_lock(&forking);
    const struct obstacle obstacle = fork_process(partner);
    if (obstacle.text)
        partner_stop_process(call);
    pthread_mutex_unlock(&forking);
    return obstacle.text
               ? obstacle
               : partner_await(call, clock_getcpuclockid(partner->process, &call->partner_clock));
}
