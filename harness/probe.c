/* Learns each row's status, entry and rough cost, before anything is timed. */
#include "harness/progress.h"
#include "harness/session.h"
#include "results/legacy.h"

struct probing {
    struct session *session;
    const struct group *group;
};

static bool receive_probe(void *context, const struct wire_reply *reply, const void *payload)
{
    static const enum entry entries[] = {[PROBED_UNKNOWN] = ENTRY_UNKNOWN,
                                         [PROBED_USER] = ENTRY_USER,
                                         [PROBED_KERNEL] = ENTRY_KERNEL};
    /* Faster than any loop can go; keeps a clock that is too coarse from reading as free. */
    static const double shortest_call_ns = 0.05;
    const struct probing *probing = context;
    const struct wire_probe *found = payload;
    if (reply->kind != REPLY_PROBE || reply->size != sizeof *found ||
        !group_has_row(probing->group, reply->row) || found->entry >= G_N_ELEMENTS(entries))
        return false;
    struct row *row = &probing->session->result->rows[reply->row];
    struct row_plan *plan = &probing->session->rows[reply->row];
    plan->probed = true;
    plan->call_ns = fmax(found->call_ticks * probing->group->worker->ns_per_tick, shortest_call_ns);
    row_set_entry(row, entries[found->entry]);
    row->resolution_ns = found->resolution_ns > 0 ? (double)found->resolution_ns : NAN;
    if (*found->obstacle)
        row_set_status(row, STATUS_UNAVAILABLE, REASON_UNKNOWN, found->obstacle);
    legacy_complete(row);
    return true;
}

/* A worker that dies on one row is followed by another for the rest. */
static bool probe_group(struct session *session, struct group *group)
{
    while (group_ok_rows(session, group)) {
        struct launch launch = group_launch(session, group, JOB_PROBE, 0);
        launch.receive = receive_probe;
        launch.context = &(struct probing){session, group};
        for (uint32_t row = group->first_row; row < group->end_row; row++)
            if (row_is_ok(session, row) && !session->rows[row].probed)
                launch_add_row(&launch, session, row, 0, 0);
        const bool last = launch.row_count == 0;
        if (!group_run(session, group, &launch))
            return false;
        if (last)
            break;
    }
    return true;
}

bool probe_rows(struct session *session)
{
    for (size_t i = 0; i < session->group_count; i++) {
        if (session->timing)
            show_progress("Probing", (double)i / (double)session->group_count);
        if (!probe_group(session, &session->groups[i]))
            return false;
    }
    return true;
}
