#include "harness/latency.h"

#include "harness/group.h"
#include "harness/progress.h"
#include "results/stats/latency.h"
#include "util/memory.h"

enum {
    PASSES = 20,
    EMULATED_PASSES = 2,
    PASSES_PER_FIRST_CALL = 3,
    MOST_CALLS = 2500, /* per row and pass */
    FEWEST_CALLS = 500,
    ROW_NS = 1000000,
    WARM_UP_NS = 20000,
};

struct collecting {
    const struct session *session;
    const struct session_group *group;
    bool first;
};

static bool receive_latencies(void *context, const struct wire_reply *reply, const void *payload)
{
    const struct collecting *collecting = context;
    struct result *result = collecting->session->result;
    const struct worker *worker = collecting->group->worker;
    const uint32_t *ticks = payload;
    if (reply->kind != REPLY_LATENCIES || !group_has_row(collecting->group, reply->row))
        return false;
    const size_t start = result->latency_count;
    /* A latency is one operation and the timer's cost, so the rest of a pass is taken off. */
    const double surplus_share =
        1 - 1.0 / collecting->session->rows[reply->row].operations_per_pass;
    for (size_t i = 0; i < reply->size / sizeof *ticks; i++) {
        const double surplus = surplus_share * (ticks[i] - worker->is.timer_cost_ticks);
        *APPEND(result->latencies, result->latency_count) = (struct latency){
            reply->row, collecting->first, 1, round((ticks[i] - surplus) * worker->ns_per_tick)};
    }
    result->latency_count = latency_merge(result->latencies, start, result->latency_count);
    return true;
}

static bool run_collecting(struct session *session, struct session_group *group,
                           struct launch *launch, bool first)
{
    launch->receive = receive_latencies;
    launch->context = &(struct collecting){session, group, first};
    return group_run(session, group, launch);
}

static bool time_warm_calls(struct session *session, struct session_group *group, size_t pass)
{
    struct launch launch = group_launch(session, group, JOB_LATENCY, pass);
    EACH_OK_ROW (row, session, group) {
        const double calls =
            fmin(fmax(session_calls_lasting(session, row, ROW_NS), FEWEST_CALLS), MOST_CALLS);
        group_add_row(&launch, session, row, session_calls_lasting(session, row, WARM_UP_NS),
                      (uint32_t)calls);
    }
    return run_collecting(session, group, &launch, false);
}

static bool time_first_calls(struct session *session, struct session_group *group, size_t pass)
{
    EACH_OK_ROW (row, session, group) {
        struct launch launch = group_launch(session, group, JOB_LATENCY, pass);
        group_add_row(&launch, session, row, 0, 1);
        if (!run_collecting(session, group, &launch, true))
            return false;
    }
    return true;
}

bool latency_measure(struct session *session)
{
    const size_t passes = session->emulated ? EMULATED_PASSES : PASSES;
    for (size_t pass = 0; pass < passes; pass++) {
        progress_show("Timing single calls", (double)pass / (double)passes);
        for (struct session_group *group = session->groups;
             group < session->groups + session->group_count; group++) {
            if (group->placement.threads > 1 || !group_ok_rows(session, group))
                continue;
            if (!time_warm_calls(session, group, pass) ||
                (pass % PASSES_PER_FIRST_CALL == 0 && !time_first_calls(session, group, pass)))
                return false;
        }
    }
    session->result->latency_count =
        latency_merge(session->result->latencies, 0, session->result->latency_count);
    return true;
}
