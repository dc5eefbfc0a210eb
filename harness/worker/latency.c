#include "harness/worker/latency.h"

#include "harness/worker/rows.h"
#include "harness/worker/timer.h"

static void time_singly(const struct worker_plan *plan, const struct wire_row *row,
                        const struct call *call)
{
    uint32_t *ticks = worker_map(row->calls, sizeof *ticks);
    long result = 0;
    row_warm_up(plan, call, row->id, row->warm_calls);
    /* A loop of no passes takes the page faults of the worker's code, and none of the call's. */
    timer_time_loop(plan->head.timer, call, 0, &result);
    for (uint32_t i = 0; i < row->calls; i++) {
        ticks[i] = timer_saturate(timer_time_loop(plan->head.timer, call, 1, &result));
        row_require_right(call, row->id, result);
    }
    channel_reply(REPLY_DATA, row->id, ticks, row->calls * sizeof *ticks);
}

void latency_job(const struct worker_plan *plan)
{
    struct call *calls = rows_bind(plan);
    for (uint32_t i = 0; i < plan->head.row_count; i++)
        time_singly(plan, &plan->rows[i], &calls[i]);
    rows_tear_down(plan, calls);
}
