/* Starts a group's workers, and decides what a bad ending costs. */
#include "harness/session.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

#include "harness/progress.h"
#include "util/memory.h"
#include "util/random.h"

enum { PATIENCE_S = 3, EMULATED_PATIENCE_S = 30, MISHAP_LIMIT = 3 };

double session_seconds(const struct session *session)
{
    return monotonic_seconds() - session->start_s;
}

bool row_is_ok(const struct session *session, uint32_t row)
{
    return session->result->rows[row].status == STATUS_OK;
}

bool group_has_row(const struct group *group, uint32_t row)
{
    return row >= group->first_row && row < group->end_row;
}

size_t group_ok_rows(const struct session *session, const struct group *group)
{
    size_t count = 0;
    for (uint32_t row = group->first_row; row < group->end_row; row++)
        count += row_is_ok(session, row);
    return count;
}

void group_set_status(struct session *session, const struct group *group, enum status status,
                      const char *reason)
{
    for (uint32_t row = group->first_row; row < group->end_row; row++)
        if (row_is_ok(session, row))
            row_set_status(&session->result->rows[row], status, REASON_CONDITION, reason);
}

uint32_t calls_lasting(const struct session *session, uint32_t row, double ns)
{
    return (uint32_t)fmin(fmax(ceil(ns / session->rows[row].call_ns), 1), INT32_MAX);
}

struct launch group_launch(struct session *session, const struct group *group, enum job job,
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
        .patience_s = session->emulated ? EMULATED_PATIENCE_S : PATIENCE_S,
    };
    placement_cpus(&session->topology, &group->placement, turn, &launch.cpus, &launch.busy_cpus);
    return launch;
}

void launch_add_row(struct launch *launch, const struct session *session, uint32_t row,
                    uint32_t warm_calls, uint32_t calls)
{
    /* Contention and emulation can make a call far slower than it was when it was sized. */
    enum { SLOWDOWN_ALLOWED = 20 };
    struct wire_row *wire = APPEND(launch->rows, launch->row_count);
    *wire = (struct wire_row){
        .id = row, .path = session->rows[row].path, .warm_calls = warm_calls, .calls = calls};
    snprintf(wire->case_name, sizeof wire->case_name, "%s",
             session->result->rows[row].key.on[AXIS_CASE]);
    const double expected_s = session->rows[row].call_ns * ((double)warm_calls + calls) / 1e9;
    launch->patience_s = fmax(launch->patience_s, SLOWDOWN_ALLOWED * expected_s);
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

static void charge(struct session *session, struct group *group, const struct ending *ending)
{
    if (ending->kind == ENDED_REFUSING) {
        group_set_status(session, group, STATUS_UNAVAILABLE, ending->text);
        return;
    }
    const bool in_row = group_has_row(group, ending->row) && row_is_ok(session, ending->row);
    /* A kill may come from outside, such as the OOM killer, and strike whichever row is running. */
    const bool doubtful = !in_row || (ending->kind == ENDED_BY_SIGNAL && ending->signal == SIGKILL);
    if (doubtful && ++group->mishaps < MISHAP_LIMIT)
        return;
    group->mishaps = 0;
    if (!in_row) {
        group_set_status(session, group, STATUS_FAILED, ending->text);
        return;
    }
    const char *missing = missing_entry(&session->rows[ending->row], ending);
    row_set_status(
        &session->result->rows[ending->row], missing ? STATUS_UNAVAILABLE : STATUS_FAILED,
        missing ? REASON_NO_PATH : REASON_WORKER_FAULT, missing ? missing : ending->text);
}

bool group_run(struct session *session, struct group *group, struct launch *launch)
{
    struct ending ending = {0};
    const bool sound = !launch->row_count || launch_worker(launch, &ending);
    if (sound && ending.kind != ENDED_WELL)
        charge(session, group, &ending);
    free(launch->rows);
    free(launch->cpus.ids);
    free(launch->busy_cpus.ids);
    free(launch->events);
    return sound;
}
