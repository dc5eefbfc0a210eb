#include "harness/probing.h"

#include "harness/devices.h"
#include "harness/forecast.h"
#include "harness/group.h"
#include "harness/profile/trial.h"
#include "harness/sandbox.h"
#include "results/meta.h"
#include "util/notify.h"
#include "util/text.h"

static bool makes_sense(const struct session_group *group, const struct reply *reply)
{
    const struct wire_probe *found = reply->items;
    return group_has_row(group, reply->row) && found->entry <= PROBED_KERNEL &&
           found->crossing <= CROSSING_VMEXIT && found->reason_code <= REASON_TOO_SLOW &&
           !(found->crossings_per_call < 0) && !isinf(found->crossings_per_call) &&
           !found->obstacle[WIRE_TEXT_SIZE - 1];
}

/* The probe sees system calls only, so it cannot show that a fault or a VM exit is absent. */
static void note_entry(struct row *row, enum probed_entry seen)
{
    if (seen == PROBED_KERNEL && row->entry == ENTRY_USER)
        row->traits.crossing = CROSSING_SYSCALL;
    if (seen == PROBED_KERNEL)
        row_set_entry(row, ENTRY_KERNEL);
    else if (seen == PROBED_USER && row->entry == ENTRY_UNKNOWN &&
             row->traits.crossing <= CROSSING_NONE)
        row_set_entry(row, ENTRY_USER);
}

/* Of the two counts, the one that is further from one. */
static void note_crossings(struct row *row, double counted)
{
    if (isnan(row->crossings_per_call) || fabs(counted - 1) > fabs(row->crossings_per_call - 1))
        row->crossings_per_call = round(counted * 1000) / 1000;
}

static bool receive_before(void *context, const struct reply *reply)
{
    /* No loop is faster. A timer that is too coarse reads 0, and batches are sized by this. */
    static const double shortest_call_ns = 0.05;
    const struct session_group *group = context;
    const struct wire_probe *found = reply->items;
    if (!makes_sense(group, reply))
        return false;
    struct row *row = &group->session->result->rows[reply->row];
    struct row_plan *plan = &group->session->rows[reply->row];
    plan->probed = true;
    const double pass_ns = found->call_ticks * group->worker->ns_per_tick;
    plan->call_ns = fmax(pass_ns / plan->operations_per_pass, shortest_call_ns);
    plan->seen |= 1U << found->entry;
    row->traits.flags |= found->sleeps ? TRAIT_SLEEPS : 0;
    row->traits.crossing = found->crossing ?: row->traits.crossing;
    note_entry(row, found->entry);
    note_crossings(row, found->crossings_per_call);
    if (found->resolution_ns > 0)
        row->resolution_ns = (double)found->resolution_ns;
    if (*found->obstacle)
        row_set_status(
            row, found->reason_code == REASON_WORKER_FAULT ? STATUS_FAILED : STATUS_UNAVAILABLE,
            found->reason_code, found->obstacle);
    if (found->reason_code == REASON_TOO_SLOW)
        device_write_off(group, reply->row);
    return true;
}

static bool receive_after(void *context, const struct reply *reply)
{
    const struct session_group *group = context;
    const struct wire_probe *found = reply->items;
    if (!makes_sense(group, reply))
        return false;
    struct row *row = &group->session->result->rows[reply->row];
    group->session->rows[reply->row].seen |= 1U << found->entry;
    note_entry(row, found->entry);
    note_crossings(row, found->crossings_per_call);
    const enum reason code = found->reason_code;
    if (*found->obstacle)
        row_set_status(row, STATUS_FAILED,
                       code == REASON_UNPROVED || code == REASON_TOO_SLOW ? code
                                                                          : REASON_WORKER_FAULT,
                       text_of("it worked at first, then %s", found->obstacle));
    if (code == REASON_TOO_SLOW)
        device_write_off(group, reply->row);
    return true;
}

/*
 * A profile may deny the probe's own calls, so entry and resolution are found without it. They hold
 * under it for the rows that make no denied call, and the trial leaves only those.
 */
static bool probe_without_profile(struct session_group *group, reply_receiver *receive)
{
    struct launch launch = group_launch(group, JOB_PROBE, 0, receive);
    launch.head.switches &= ~(uint32_t)SWITCH_PROFILE;
    launch.head.filter_length = 0;
    launch.head.batch_ticks = 0;
    EACH_OK_ROW (row, group)
        group_add_row(group, &launch, row, 0, 0);
    return group_run(group, &launch) &&
           profile_try_rows(group, receive == receive_before ? STATUS_UNAVAILABLE : STATUS_FAILED);
}

static bool probe_group(struct session_group *group, reply_receiver *receive, bool sizes)
{
    const struct session *session = group->session;
    if (session->timing)
        progress_show("Probing", (double)(group - session->groups) / (double)session->group_count);
    if (group->condition->profile && !probe_without_profile(group, receive))
        return false;
    struct launch launch = group_launch(group, JOB_PROBE, 0, receive);
    launch.head.batch_ticks *= sizes;
    EACH_OK_ROW (row, group)
        group_add_row(group, &launch, row, 0, 0);
    return group_run(group, &launch);
}

static void explain_unobserved(void)
{
    const char *denial = sandbox_denial(USE_OBSERVING, BY_ANY_WAY);
    if (denial)
        notify("whether calls enter the kernel cannot be observed, since %s", denial);
}

bool probing_before(struct session *session)
{
    struct forecast forecast = forecast_start(session);
    for (size_t i = 0; i < session->group_count; i++) {
        struct session_group *group = &session->groups[i];
        const size_t rows = group_ok_rows(group);
        if (!probe_group(group, receive_before, true))
            return false;
        forecast_note_probe(&forecast, group, rows);
    }
    forecast_note_overrun(session);
    explain_unobserved();
    return true;
}

bool probing_after(struct session *session)
{
    enum { BOTH = 1U << PROBED_USER | 1U << PROBED_KERNEL };
    for (size_t i = 0; i < session->group_count; i++)
        if (!probe_group(&session->groups[i], receive_after, false))
            return false;
    size_t changed = 0;
    for (size_t row = 0; row < session->result->row_count; row++)
        changed += (session->rows[row].seen & BOTH) == BOTH;
    meta_set(session->result, "entry.changed_rows", "%zu", changed);
    return true;
}
