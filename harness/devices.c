#include "harness/devices.h"

#include "util/text.h"

/* Of the usual timeout. */
static const double patience_share = 0.1;
/* How many times longer than expected one loop may take, and all of a worker's. */
enum { LOOP_SLOWDOWN = 4, WORKER_SLOWDOWN = 20 };
/* For each event. */
enum { COUNTED_LOOPS = 10 };

bool device_is_read_by(const struct session *session, uint32_t row)
{
    return row_has(&session->result->rows[row], TRAIT_DEVICE);
}

/* Whether the row's time holds work of unknown length: a wrapper's, or laying out a working set. */
static bool has_other_work(const struct launch *launch)
{
    if (launch->head.job == JOB_PROBE)
        return launch->wrapper || launch->head.working_set.size;
    return launch->head.working_set.size && launch->head.thread_count > 1;
}

void device_limit(const struct session_group *group, double usual_timeout_s, struct launch *launch)
{
    const struct wire_row *row = launch->rows;
    /* A worker that cannot be killed would hold our standard error open for whoever reads it. */
    launch->mute = true;
    if (has_other_work(launch))
        return;
    /* Threads take turns at the device. */
    const double call_s = group->session->rows[row->id].call_ns / 1e9 * group->placement.threads;
    const double patience_s = patience_share * usual_timeout_s;
    const double untimed = (double)row->phase_calls + row->warm_calls;
    const double loops = MAX(row->batches, COUNTED_LOOPS * launch->head.event_count);
    launch->device.silent_s = patience_s + LOOP_SLOWDOWN * call_s * (untimed + row->calls);
    launch->device.total_s =
        row->calls ? patience_s + WORKER_SLOWDOWN * call_s * (untimed + loops * row->calls)
                   : INFINITY;
}

static bool share_device(const struct row *one, const struct row *other)
{
    return g_str_equal(one->key.on[AXIS_CASE], other->key.on[AXIS_CASE]);
}

unsigned *device_pardons(const struct session *session, uint32_t row)
{
    uint32_t first = 0;
    while (!share_device(&session->result->rows[first], &session->result->rows[row]))
        first++;
    return &session->rows[first].pardons;
}

/* Under a wrapper or a library the fault may be theirs, and says nothing of other groups. */
void device_write_off(const struct session_group *group, uint32_t row)
{
    const struct result *result = group->session->result;
    const struct row *found = &result->rows[row];
    const bool is_direct = !group->condition->wrapper && !group->condition->preload.path;
    const size_t end = is_direct ? result->row_count : group->end_row;
    for (size_t at = is_direct ? 0 : group->first_row; at < end; at++) {
        struct row *other = &result->rows[at];
        if (other->status == STATUS_OK && share_device(other, found))
            row_set_status(other, found->status, found->reason_code, found->reason);
    }
}

void device_check_pace(const struct session_group *group, const struct wire_batch *batches,
                       size_t count)
{
    /* A single batch may have lost its CPU. */
    if (count < 2 || !device_is_read_by(group->session, batches->row))
        return;
    double ticks = INFINITY;
    for (const struct wire_batch *batch = batches; batch < batches + count; batch++)
        ticks = fmin(ticks, ((double)batch->ticks - (double)batch->work_ticks) / batch->calls);
    const double us = ticks * group->worker->ns_per_tick / 1000;
    if (us <= (double)LONGEST_LATER_READ_US * group->placement.threads)
        return;
    row_set_status(&group->session->result->rows[batches->row], STATUS_FAILED, REASON_TOO_SLOW,
                   text_of("it worked at first, then " SLOW_READ_MESSAGE, us / 1000,
                           LONGEST_READ_US / 1000.0));
    device_write_off(group, batches->row);
}
