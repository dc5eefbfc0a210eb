#include "harness/group.h"

#include <signal.h>

#include "harness/devices.h"
#include "harness/pinning.h"
#include "util/memory.h"

enum { TIMEOUT_S = 3, EMULATED_TIMEOUT_S = 30 };

bool group_has_row(const struct session_group *group, uint32_t row)
{
    return row >= group->first_row && row < group->end_row;
}

size_t group_ok_rows(const struct session_group *group)
{
    size_t count = 0;
    for (uint32_t row = group->first_row; row < group->end_row; row++)
        count += session_row_is_ok(group->session, row);
    return count;
}

void group_set_status(const struct session_group *group, enum status status, enum reason code,
                      const char *reason)
{
    EACH_OK_ROW (row, group)
        row_set_status(&group->session->result->rows[row], status, code, reason);
}

uint32_t group_calls_lasting(const struct session_group *group, uint32_t row, double ns)
{
    return (uint32_t)fmin(fmax(ceil(ns / group->session->rows[row].call_ns), 1), INT32_MAX);
}

double group_timeout_s(const struct session *session)
{
    return session->emulated ? EMULATED_TIMEOUT_S : TIMEOUT_S;
}

struct launch group_launch(struct session_group *group, enum job job, size_t turn,
                           reply_receiver *receive)
{
    struct session *session = group->session;
    const struct worker *worker = group->worker;
    const struct placement *placement = &group->placement;
    const size_t first = turn % placement->turns;
    return (struct launch){
        .program = worker->program,
        .wrapper = group->condition->wrapper,
        .preload = group->condition->preload.path,
        .topology = pinning_topology(session),
        .head = {.job = job,
                 .timer = worker->info.timer,
                 .switches = group->condition->switches,
                 .working_set = group->condition->working_set,
                 .timer_khz = (uint32_t)(worker->info.timer_hz / 1000),
                 .batch_ticks = worker->batch_ticks,
                 .thread_count = placement->threads,
                 .busy_count = placement->busy.count ? placement->threads : 0,
                 .filter_length = group->condition->filter.len},
        .cpus = placement->spread.ids + first,
        .busy_cpus = placement->busy.count ? placement->busy.ids + first : NULL,
        .filter = group->condition->filter.filter,
        .timeout_s = group_timeout_s(session),
        .streams = job == JOB_PROBE,
        .receive = receive,
        .context = group,
    };
}

void group_add_timed_row(const struct session_group *group, struct launch *launch, uint32_t row,
                         struct row_timing timing)
{
    /* Contention and emulation can make a call far slower than it was when it was sized. */
    enum { SLOWDOWN_ALLOWED = 20 };
    const struct session *session = group->session;
    const struct row_plan *plan = &session->rows[row];
    const uint32_t per_pass = plan->operations_per_pass;
    struct wire_row *wire = APPEND(launch->rows, launch->head.row_count);
    *wire = (struct wire_row){.id = row,
                              .path = plan->path,
                              .sweep = timing.sweep,
                              .phase_calls = timing.phase_calls / per_pass,
                              .warm_calls = (timing.warm_calls + per_pass - 1) / per_pass,
                              .calls = (timing.calls + per_pass - 1) / per_pass,
                              .batches = timing.batches};
    g_strlcpy(wire->case_name, session->result->rows[row].key.on[AXIS_CASE],
              sizeof wire->case_name);
    const double expected_s =
        plan->call_ns * ((double)timing.phase_calls + timing.warm_calls + timing.calls) / 1e9;
    launch->timeout_s = fmax(launch->timeout_s, SLOWDOWN_ALLOWED * expected_s);
}

void group_add_row(const struct session_group *group, struct launch *launch, uint32_t row,
                   uint32_t warm_calls, uint32_t calls)
{
    group_add_timed_row(group, launch, row, (struct row_timing){warm_calls, calls, .batches = 1});
}

/* A kernel without a legacy entry answers its first use with a signal. */
static const char *missing_entry(const struct row_plan *row, const struct ending *ending)
{
    if (row->probed || (ending->signal != SIGSEGV && ending->signal != SIGSYS))
        return NULL;
    if (row->path == PATH_INT80)
        return "int 0x80 is switched off in this kernel or sandbox";
    return row->path == PATH_VSYSCALL
               ? "the vsyscall page is switched off in this kernel or sandbox"
               : NULL;
}

/* The row's position in the launch; the number of its rows if it has no such row. */
static uint32_t position_of(const struct launch *launch, uint32_t row)
{
    uint32_t at = 0;
    while (at < launch->head.row_count && launch->rows[at].id != row)
        at++;
    return at;
}

static void fail_row(const struct session *session, uint32_t row, const struct ending *ending)
{
    const char *missing = missing_entry(&session->rows[row], ending);
    row_set_status(&session->result->rows[row], missing ? STATUS_UNAVAILABLE : STATUS_FAILED,
                   missing ? REASON_NO_PATH : REASON_WORKER_FAULT, missing ?: ending->text);
}

/*
 * A wrong answer, an exit or a crash within a row is the call's own doing. A kill or a hang strikes
 * whichever row is running, so it has to repeat, at any time in the run, to fail the row.
 */
static void blame_row(const struct session *session, const struct ending *ending)
{
    if (!launch_was_lost(ending) ||
        !setback_pardon(session->setbacks, &session->rows[ending->row].pardons, ending))
        fail_row(session, ending->row, ending);
}

/* A device that blocks is given up on all paths. It gets no second worker that cannot be killed. */
static void blame_device(const struct session_group *group, const struct ending *ending)
{
    const struct session *session = group->session;
    if (!ending->lives_on &&
        setback_pardon(session->setbacks, device_pardons(session, ending->row), ending))
        return;
    fail_row(session, ending->row, ending);
    device_write_off(group, ending->row);
}

/* A fault outside any row may be a passing lack of memory. Other endings have repeated by now. */
static void blame_worker(struct session_group *group, const struct launch *launch,
                         const struct ending *ending)
{
    const struct session *session = group->session;
    if (ending->kind == ENDED_AT_FAULT &&
        setback_pardon(session->setbacks, &group->pardons, ending))
        return;
    for (uint32_t i = 0; i < launch->head.row_count; i++)
        row_set_status(&session->result->rows[launch->rows[i].id], STATUS_FAILED,
                       REASON_WORKER_FAULT, ending->text);
}

/* Leaves the rows from `first` on that are still ok. */
static void keep_ok_rows(const struct session *session, struct launch *launch, uint32_t first)
{
    uint32_t kept = 0;
    for (uint32_t i = first; i < launch->head.row_count; i++)
        if (session_row_is_ok(session, launch->rows[i].id))
            launch->rows[kept++] = launch->rows[i];
    launch->head.row_count = kept;
}

/* Fails the rows that the ending costs, and leaves in the launch what is to be done again. */
static void settle_bad_ending(struct session_group *group, struct launch *launch,
                              const struct ending *ending)
{
    const uint32_t at = position_of(launch, ending->row);
    const bool in_row = at < launch->head.row_count;
    if (ending->kind == ENDED_REFUSING)
        group_set_status(group, STATUS_UNAVAILABLE, REASON_CONDITION, ending->text);
    else if (in_row && ending->kind == ENDED_HUNG && device_is_read_by(group->session, ending->row))
        blame_device(group, ending);
    else if (in_row)
        blame_row(group->session, ending);
    else
        blame_worker(group, launch, ending);
    keep_ok_rows(group->session, launch, in_row && launch->streams ? at : 0);
}

/* Every bad ending costs a row or uses up a pardon, so this ends. It overwrites the rows. */
static bool run_worker(struct session_group *group, struct launch launch)
{
    struct session *session = group->session;
    for (keep_ok_rows(session, &launch, 0); launch.head.row_count;) {
        struct ending ending;
        session->launch_s = session_seconds(session);
        if (!setback_launch(session->setbacks, &launch, &ending))
            return false;
        session->processes += launch.head.job == JOB_TIME || launch.head.job == JOB_EXACT;
        if (ending.kind == ENDED_WELL)
            break;
        settle_bad_ending(group, &launch, &ending);
    }
    return true;
}

/* In a shared worker, the CPU time of one row's partner would read as preemption of the others. */
static bool runs_alone(const struct session *session, const struct wire_row *row)
{
    return session->result->rows[row->id].traits.flags &
           (TRAIT_OWN_PROCESS | TRAIT_NEEDS_PARTNER | TRAIT_DEVICE);
}

static bool run_alone(struct session_group *group, struct launch launch, struct wire_row *row)
{
    launch.head.row_count = 1;
    launch.rows = row;
    launch.plugin = group->session->rows[row->id].plugin;
    if (device_is_read_by(group->session, row->id))
        device_limit(group, group_timeout_s(group->session), &launch);
    return run_worker(group, launch);
}

bool group_run(struct session_group *group, struct launch *launch)
{
    const struct session *session = group->session;
    g_autofree struct wire_row *rows = g_steal_pointer(&launch->rows);
    g_autofree struct wire_row *shared = NULL;
    struct launch part = *launch;
    part.head.row_count = 0;
    for (size_t i = 0; i < launch->head.row_count; i++)
        if (!runs_alone(session, &rows[i]))
            *APPEND(shared, part.head.row_count) = rows[i];
    part.rows = shared;
    bool ok = !shared || run_worker(group, part);
    for (size_t i = 0; ok && i < launch->head.row_count; i++)
        if (runs_alone(session, &rows[i]))
            ok = run_alone(group, *launch, &rows[i]);
    return ok;
}
