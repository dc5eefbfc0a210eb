#include "harness/latency.h"

#include "results/stats/latency.h"
#include "util/memory.h"

enum {
    PASSES = 20,
    EMULATED_PASSES = 2,
    PASSES_PER_FIRST_CALL = 3,
    MOST_CALLS = 2500, /* per row and pass */
    FEWEST_CALLS = 500,
    ROW_NS = 1000000,
    LONGEST_ROW_NS = 50000000, /* per pass, even if that is fewer than FEWEST_CALLS */
    WARM_UP_NS = 20000,
};

static bool add_latencies(const struct session_group *group, const struct reply *reply, bool first)
{
    struct result *result = group->session->result;
    const struct worker *worker = group->worker;
    const uint32_t *ticks = reply->items;
    if (!group_has_row(group, reply->row))
        return false;
    const size_t start = result->latency_count;
    /* A latency is one operation and the timer's cost, so the rest of a pass is taken off. */
    const double surplus_share = 1 - 1.0 / group->session->rows[reply->row].operations_per_pass;
    for (size_t i = 0; i < reply->count; i++) {
        const double surplus = surplus_share * (ticks[i] - worker->info.timer_cost_ticks);
        *APPEND(result->latencies, result->latency_count) = (struct latency){
            reply->row, first, 1, round((ticks[i] - surplus) * worker->ns_per_tick)};
    }
    result->latency_count = latency_merge(result->latencies, start, result->latency_count);
    return true;
}

static bool receive_warm_calls(void *group, const struct reply *reply)
{
    return add_latencies(group, reply, false);
}

static bool receive_first_call(void *group, const struct reply *reply)
{
    return add_latencies(group, reply, true);
}

static uint32_t calls_per_pass(const struct session_group *group, uint32_t row)
{
    const uint32_t calls = group_calls_lasting(group, row, ROW_NS);
    return MIN(CLAMP(calls, FEWEST_CALLS, MOST_CALLS),
               group_calls_lasting(group, row, LONGEST_ROW_NS));
}

static bool time_warm_calls(struct session_group *group, size_t pass)
{
    struct launch launch = group_launch(group, JOB_LATENCY, pass, receive_warm_calls);
    EACH_OK_ROW (row, group)
        group_add_row(group, &launch, row, group_calls_lasting(group, row, WARM_UP_NS),
                      calls_per_pass(group, row));
    return group_run(group, &launch);
}

static bool time_first_calls(struct session_group *group, size_t pass)
{
    EACH_OK_ROW (row, group) {
        struct launch launch = group_launch(group, JOB_LATENCY, pass, receive_first_call);
        group_add_row(group, &launch, row, 0, 1);
        if (!group_run(group, &launch))
            return false;
    }
    return true;
}

static size_t passes_of(const struct session *session)
{
    return session->emulated ? EMULATED_PASSES : PASSES;
}

void latency_add_effort(const struct session_group *group, struct effort *effort)
{
    const double passes = (double)passes_of(group->session);
    const double timer_ns = group->worker->info.timer_cost_ticks * group->worker->ns_per_tick;
    EACH_OK_ROW (row, group) {
        effort->ns += passes * calls_per_pass(group, row) *
                      (group->session->rows[row].call_ns + 2 * timer_ns);
        effort->workers += ceil(passes / PASSES_PER_FIRST_CALL);
    }
    effort->workers += group_ok_rows(group) ? passes : 0;
}

bool latency_measure(struct session *session)
{
    const size_t passes = passes_of(session);
    for (size_t pass = 0; pass < passes; pass++) {
        progress_show("Timing single calls", (double)pass / (double)passes);
        for (size_t i = 0; i < session->group_count; i++) {
            struct session_group *group = &session->groups[i];
            if (group->placement.threads > 1 || !group_ok_rows(group))
                continue;
            if (!time_warm_calls(group, pass) ||
                (pass % PASSES_PER_FIRST_CALL == 0 && !time_first_calls(group, pass)))
                return false;
        }
    }
    session->result->latency_count =
        latency_merge(session->result->latencies, 0, session->result->latency_count);
    return true;
}
