#include "harness/steps.h"

#include "harness/group.h"
#include "harness/suites.h"

static bool receive(void *context, const struct reply *reply)
{
    const struct session_group *group = context;
    const struct wire_watch *found = reply->items;
    if (!group_has_row(group, reply->row) || found->in_a_row_count > WATCHED_IN_A_ROW ||
        found->apart_count > WATCHED_APART || found->edge_count > WATCHED_EDGES)
        return false;
    struct row *row = &group->session->result->rows[reply->row];
    row->step = step_of_clock(&(struct step_evidence){
        .in_a_row = {found->in_a_row, found->in_a_row_count},
        .apart = {found->apart, found->apart_count},
        .edges = {found->edges, found->edge_count},
        .least_polled_ns = found->least_polled_ns,
        .polled_ns = found->polled_ns,
        .further_backwards = found->further_backwards,
        .still_ns = STILL_NS,
        .moved_ns = found->moved_ns,
        .span_ns = found->span_ns,
    });
    if (found->unit_ns > 0)
        row->resolution_ns = found->unit_ns;
    return true;
}

static uint32_t fewest_threads(const struct session *session)
{
    uint32_t fewest = UINT32_MAX;
    for (size_t i = 0; i < session->group_count; i++)
        fewest = MIN(fewest, session->groups[i].placement.threads);
    return fewest;
}

/* Of the conditions, only a library or a wrapper can change what a clock tells. */
static bool is_watched(const struct session_group *group, uint32_t threads)
{
    const struct condition *condition = group->condition;
    const struct key *key = &group->session->result->rows[group->first_row].key;
    return group_ok_rows(group) && group->placement.threads == threads &&
           g_str_equal(key->on[AXIS_CPU], group->session->cpus.items[0]) && !condition->profile &&
           (g_str_equal(condition->name, key_usual_on(AXIS_CONDITION)) || condition->wrapper ||
            condition->preload.path);
}

/* Whole seconds take one to watch, which only the suite of the clocks spends. */
static uint32_t watched_traits(const struct session *session)
{
    const bool is_patient = suites_chosen(&session->request->suites) & 1U << SUITE_CLOCKS;
    return is_patient ? TRAITS_OF_CLOCK : TRAITS_OF_CLOCK & ~TRAIT_SECONDS;
}

/* For the owner of a CPU-time clock. A wrapper may be a sandbox that cannot pin two threads. */
static bool has_spare_cpu(const struct session_group *group)
{
    return !group->session->unpinned && !group->condition->wrapper &&
           group->placement.spread.count > 1;
}

static bool watch_group(struct session_group *group)
{
    const struct session *session = group->session;
    struct launch launch = group_launch(group, JOB_WATCH, 0, receive);
    launch.head.thread_count = 1 + has_spare_cpu(group);
    launch.head.busy_count = 0;
    EACH_OK_ROW (row, group)
        if (session->result->rows[row].traits.flags & watched_traits(session))
            group_add_row(group, &launch, row, 0, 0);
    return group_run(group, &launch);
}

bool steps_measure(struct session *session)
{
    const uint32_t threads = fewest_threads(session);
    for (size_t i = 0; i < session->group_count; i++) {
        progress_show("Watching the clocks", (double)i / (double)session->group_count);
        if (is_watched(&session->groups[i], threads) && !watch_group(&session->groups[i]))
            return false;
    }
    return true;
}
