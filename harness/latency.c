/* --latency: single calls, warm and as the first of a process, kept as a histogram. */
#include "results/summary/latency.h"
#include "harness/progress.h"
#include "harness/session.h"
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
    struct result *result;
    const struct group *group;
    bool first;
};

static bool receive_latencies(void *context, const struct wire_reply *reply, const void *payload)
{
    const struct collecting *collecting = context;
    struct result *result = collecting->result;
    const uint32_t *ticks = payload;
    if (reply->kind != REPLY_LATENCIES || !group_has_row(collecting->group, reply->row))
        return false;
    const size_t start = result->latency_count;
    for (size_t i = 0; i < reply->size / sizeof *ticks; i++)
        *APPEND(result->latencies, result->latency_count) =
            (struct latency){reply->row, collecting->first, 1,
                             round(ticks[i] * collecting->group->worker->ns_per_tick)};
    merge_latencies(result, start);
    return true;
}

static bool run_collecting(struct session *session, struct group *group, struct launch *launch,
                           bool first)
{
    launch->receive = receive_latencies;
    launch->context = &(struct collecting){session->result, group, first};
    return group_run(session, group, launch);
}

static bool time_warm_calls(struct session *session, struct group *group, size_t pass)
{
    struct launch launch = group_launch(session, group, JOB_LATENCY, pass);
    for (uint32_t row = group->first_row; row < group->end_row; row++) {
        if (!row_is_ok(session, row))
            continue;
        const double calls =
            fmin(fmax(calls_lasting(session, row, ROW_NS), FEWEST_CALLS), MOST_CALLS);
        launch_add_row(&launch, session, row, calls_lasting(session, row, WARM_UP_NS),
                       (uint32_t)calls);
    }
    return run_collecting(session, group, &launch, false);
}

static bool time_first_calls(struct session *session, struct group *group, size_t pass)
{
    for (uint32_t row = group->first_row; row < group->end_row; row++) {
        if (!row_is_ok(session, row))
            continue;
        struct launch launch = group_launch(session, group, JOB_LATENCY, pass);
        launch_add_row(&launch, session, row, 0, 1);
        if (!run_collecting(session, group, &launch, true))
            return false;
    }
    return true;
}

bool time_single_calls(struct session *session)
{
    const size_t passes = session->emulated ? EMULATED_PASSES : PASSES;
    for (size_t pass = 0; pass < passes; pass++) {
        show_progress("Timing single calls", (double)pass / (double)passes);
        for (struct group *group = session->groups; group < session->groups + session->group_count;
             group++) {
            if (group->placement.threads > 1 || !group_ok_rows(session, group))
                continue;
            if (!time_warm_calls(session, group, pass) ||
                (pass % PASSES_PER_FIRST_CALL == 0 && !time_first_calls(session, group, pass)))
                return false;
        }
    }
    merge_latencies(session->result, 0);
    return true;
}
