#include "harness/group.h"

#include <signal.h>

#include "util/memory.h"
#include "util/random.h"

enum { TIMEOUT_S = 3, EMULATED_TIMEOUT_S = 30, MOST_LOST_WORKERS = 3 };

bool group_has_row(const struct session_group *group, uint32_t row)
{
    return row >= group->first_row && row < group->end_row;
}

size_t group_ok_rows(const struct session *session, const struct session_group *group)
{
    size_t count = 0;
    for (uint32_t row = group->first_row; row < group->end_row; row++)
        count += session_row_is_ok(session, row);
    return count;
}

void group_set_status(struct session *session, const struct session_group *group,
                      enum status status, enum reason code, const char *reason)
{
    EACH_OK_ROW (row, session, group)
        row_set_status(&session->result->rows[row], status, code, reason);
}

struct launch group_launch(struct session *session, const struct session_group *group, enum job job,
                           size_t turn)
{
    const struct worker *worker = group->worker;
    struct launch launch = {
        .program = worker->program,
        .topology = &session->topology,
        .head = {.job = job,
                 .timer = worker->is.timer,
                 .seed = random_next(&session->random),
                 .switches = group->condition->switches,
                 .rounds = 1,
                 .batch_ticks =
                     session->timing ? (uint64_t)(worker->batch_ns / worker->ns_per_tick) : 0},
        .filter = group->condition->filter,
        .timeout_s = session->emulated ? EMULATED_TIMEOUT_S : TIMEOUT_S,
    };
    placement_cpus(&session->topology, &group->placement, turn, &launch.cpus, &launch.busy_cpus);
    return launch;
}

void group_add_row(struct launch *launch, const struct session *session, uint32_t row,
                   uint32_t warm_calls, uint32_t calls)
{
    /* Contention and emulation can make a call far slower than it was when it was sized. */
    enum { SLOWDOWN_ALLOWED = 20 };
    const struct row_plan *plan = &session->rows[row];
    const uint32_t per_pass = plan->operations_per_pass;
    struct wire_row *wire = APPEND(launch->rows, launch->row_count);
    *wire = (struct wire_row){.id = row,
                              .path = plan->path,
                              .warm_calls = (warm_calls + per_pass - 1) / per_pass,
                              .calls = (calls + per_pass - 1) / per_pass};
    g_strlcpy(wire->case_name, session->result->rows[row].key.on[AXIS_CASE],
              sizeof wire->case_name);
    const double expected_s = plan->call_ns * ((double)warm_calls + calls) / 1e9;
    launch->timeout_s = fmax(launch->timeout_s, SLOWDOWN_ALLOWED * expected_s);
}

/* A kernel without a legacy entry answers its first use with a signal. */
static const char *missing_entry(const struct row_plan *row, const struct ending *ending)
{
    if (row->probed || ending->kind != ENDED_BY_SIGNAL ||
        (ending->signal != SIGSEGV && ending->signal != SIGSYS))
        return NULL;
    if (row->path == PATH_INT80)
        return "int 0x80 is switched off in this kernel or sandbox";
    return row->path == PATH_VSYSCALL
               ? "the vsyscall page is switched off in this kernel or sandbox"
               : NULL;
}

static void record_bad_ending(struct session *session, struct session_group *group,
                              const struct ending *ending)
{
    if (ending->kind == ENDED_REFUSING) {
        group_set_status(session, group, STATUS_UNAVAILABLE, REASON_CONDITION, ending->text);
        return;
    }
    const bool in_row =
        group_has_row(group, ending->row) && session_row_is_ok(session, ending->row);
    /* A kill may come from outside, such as the OOM killer, and strike whichever row is running. */
    const bool doubtful = !in_row || (ending->kind == ENDED_BY_SIGNAL && ending->signal == SIGKILL);
    if (doubtful && ++group->lost_workers < MOST_LOST_WORKERS)
        return;
    group->lost_workers = 0;
    if (!in_row) {
        group_set_status(session, group, STATUS_FAILED, REASON_WORKER_FAULT, ending->text);
        return;
    }
    const char *missing = missing_entry(&session->rows[ending->row], ending);
    row_set_status(
        &session->result->rows[ending->row], missing ? STATUS_UNAVAILABLE : STATUS_FAILED,
        missing ? REASON_NO_PATH : REASON_WORKER_FAULT, missing ? missing : ending->text);
}

static bool run_worker(struct session *session, struct session_group *group,
                       const struct launch *launch)
{
    struct ending ending;
    session->launch_s = session_seconds(session);
    if (!launch_worker(launch, &ending))
        return false;
    session->processes += launch->head.job == JOB_TIME;
    if (ending.kind != ENDED_WELL)
        record_bad_ending(session, group, &ending);
    return true;
}

/* Beside other rows, a partner's time would pass for time that was taken from them. */
static bool runs_alone(const struct session *session, const struct wire_row *row)
{
    return session->result->rows[row->id].traits.flags & (TRAIT_OWN_PROCESS | TRAIT_NEEDS_PARTNER);
}

bool group_run(struct session *session, struct session_group *group, struct launch *launch)
{
    g_autofree struct wire_row *shared = g_new(struct wire_row, launch->row_count);
    struct launch part = *launch;
    part.rows = shared;
    part.row_count = 0;
    for (size_t i = 0; i < launch->row_count; i++)
        if (!runs_alone(session, &launch->rows[i]))
            shared[part.row_count++] = launch->rows[i];
    bool sound = !part.row_count || run_worker(session, group, &part);
    part.row_count = 1;
    for (size_t i = 0; sound && i < launch->row_count; i++) {
        part.rows = &launch->rows[i];
        if (runs_alone(session, part.rows) && session_row_is_ok(session, part.rows->id))
            sound = run_worker(session, group, &part);
    }
    g_free(launch->rows);
    g_free(launch->cpus.ids);
    g_free(launch->busy_cpus.ids);
    g_free(launch->events);
    return sound;
}
