#include "harness/vetting.h"

#include <signal.h>

#include "harness/group.h"
#include "util/text.h"
#include "workloads/counters/access.h"

/* A busy sibling or a preemption can spoil a calibration, so a difference has to repeat. */
enum { CALIBRATIONS = 3 };
/* A sibling can triple the timer's cost. A trap or a tracer's stop multiplies it by far more. */
static const double most_cost_factor = 4, most_rate_error = 0.01;

static bool receive_timer(void *description, const struct reply *reply)
{
    memcpy(description, reply->items, sizeof(struct wire_description));
    return true;
}

/* Ticks are converted, and the timer's cost is taken off, as the worker measured them outside. */
static const char *timer_difference(const struct worker *worker,
                                    const struct wire_description *within)
{
    const struct wire_description *outside = &worker->info;
    if (within->forbids_counter && outside->timer == TIMER_COUNTER)
        return TIMER_FORBIDDEN_TEXT;
    if (within->timer != outside->timer)
        return "the CPU's counter, which times the calls, is not usable under the wrapper";
    if (fabs(within->timer_hz / outside->timer_hz - 1) > most_rate_error)
        return text_of("the timer runs at %.0f MHz under the wrapper, and at %.0f MHz outside",
                       within->timer_hz / 1e6, outside->timer_hz / 1e6);
    if (within->timer_cost_ticks >
        most_cost_factor * (outside->timer_cost_ticks + outside->timer_step_ticks))
        return text_of("reading the timer takes %.0f ns under the wrapper, and %.0f ns outside",
                       within->timer_cost_ticks * worker->ns_per_tick,
                       outside->timer_cost_ticks * worker->ns_per_tick);
    return NULL;
}

/* Where the counter is forbidden, a dynamic worker dies in glibc's loader. The static one can tell.
 */
static bool explain_crash(const struct session_group *group, struct launch launch,
                          const char **obstacle)
{
    g_autofree char *fallback = worker_find_fallback(group->worker->name);
    if (!fallback || group->worker->info.is_static)
        return true;
    struct wire_description within = {0};
    struct ending ending;
    launch.program = text_intern(fallback);
    launch.head.calibrate = 0;
    launch.context = &within;
    if (!setback_launch(group->session->setbacks, &launch, &ending))
        return false;
    if (within.forbids_counter)
        *obstacle = ACCESS_FORBIDDEN_TEXT ", which glibc's loader does before the worker starts";
    return true;
}

static bool vet_group(struct session_group *group)
{
    const struct launch usual = group_launch(group, JOB_DESCRIBE, 0, receive_timer);
    struct wire_description within = {0};
    /* Without the rest of the condition, whose faults are not the wrapper's. */
    const struct launch launch = {
        .program = usual.program,
        .wrapper = usual.wrapper,
        .topology = usual.topology,
        .head = {.job = JOB_DESCRIBE, .timer = usual.head.timer, .calibrate = 1, .thread_count = 1},
        .cpus = usual.cpus,
        .timeout_s = usual.timeout_s,
        .receive = receive_timer,
        .context = &within,
    };
    const char *obstacle = NULL;
    for (int i = 0; i < CALIBRATIONS; i++) {
        struct ending ending;
        if (!setback_launch(group->session->setbacks, &launch, &ending))
            return false;
        obstacle = ending.kind == ENDED_WELL ? timer_difference(group->worker, &within)
                                             : text_intern(ending.text);
        if (ending.signal == SIGSEGV && !explain_crash(group, launch, &obstacle))
            return false;
        if (!obstacle || ending.kind != ENDED_WELL)
            break;
    }
    if (obstacle)
        group_set_status(group, STATUS_UNAVAILABLE, REASON_CONDITION, obstacle);
    return true;
}

bool vetting_do(struct session *session)
{
    wrappers_record(&session->wrappers, session->result);
    for (size_t i = 0; i < session->condition_count; i++)
        preload_record(&session->conditions[i].preload, session->result);
    for (size_t i = 0; i < session->group_count; i++) {
        struct session_group *group = &session->groups[i];
        if (group->condition->wrapper && group_ok_rows(group) && !vet_group(group))
            return false;
    }
    return true;
}
