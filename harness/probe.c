#include "harness/probe.h"

#include "harness/group.h"

static bool receive_probe(void *context, const struct reply *reply)
{
    static const enum entry entries[] = {[PROBED_UNKNOWN] = ENTRY_UNKNOWN,
                                         [PROBED_USER] = ENTRY_USER,
                                         [PROBED_KERNEL] = ENTRY_KERNEL};
    /* Faster than any loop can go; keeps a clock that is too coarse from reading as free. */
    static const double shortest_call_ns = 0.05;
    const struct session_group *group = context;
    const struct wire_probe *found = reply->items;
    if (!group_has_row(group, reply->row) || found->entry >= G_N_ELEMENTS(entries) ||
        found->reason_code > REASON_WITHHELD || found->obstacle[WIRE_TEXT_SIZE - 1])
        return false;
    struct row *row = &group->session->result->rows[reply->row];
    struct row_plan *plan = &group->session->rows[reply->row];
    plan->probed = true;
    const double pass_ns = found->call_ticks * group->worker->ns_per_tick;
    plan->call_ns = fmax(pass_ns / plan->operations_per_pass, shortest_call_ns);
    /* The probe sees system calls only, so it cannot show that a fault or a VM exit is absent. */
    const bool unseen = found->entry == PROBED_USER && row->traits.crossing > CROSSING_NONE;
    row_set_entry(row, unseen ? ENTRY_UNKNOWN : entries[found->entry]);
    row->resolution_ns = found->resolution_ns > 0 ? (double)found->resolution_ns : NAN;
    if (*found->obstacle)
        row_set_status(row, STATUS_UNAVAILABLE, found->reason_code, found->obstacle);
    return true;
}

/* A worker that dies on one row is followed by another for the rest. */
static bool probe_group(struct session_group *group)
{
    for (bool done = false; !done && group_ok_rows(group);) {
        struct launch launch = group_launch(group, JOB_PROBE, 0, receive_probe);
        EACH_OK_ROW (row, group)
            if (!group->session->rows[row].probed)
                group_add_row(group, &launch, row, 0, 0);
        done = launch.head.row_count == 0;
        if (!group_run(group, &launch))
            return false;
    }
    return true;
}

bool probe_rows(struct session *session)
{
    for (size_t i = 0; i < session->group_count; i++) {
        if (session->timing)
            progress_show("Probing", (double)i / (double)session->group_count);
        if (!probe_group(&session->groups[i]))
            return false;
    }
    return true;
}
