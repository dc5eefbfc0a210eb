/* Times single calls. */
#include "harness/worker/jobs.h"
#include "harness/worker/timer.h"

static void time_singly(const struct plan *plan, const struct wire_row *row,
                        const struct call *call)
{
    uint32_t *ticks = map_memory(row->calls, sizeof *ticks);
    long result = 0;
    warm_up(plan, call, row->id, row->warm_calls);
    /* The loop without a call: faults in the worker's own code, and none of the call's. */
    time_loop(plan->head.timer, call, 0, &result);
    for (uint32_t i = 0; i < row->calls; i++) {
        ticks[i] = saturated(time_loop(plan->head.timer, call, 1, &result));
        require_right(call, row->id, result);
    }
    send_reply(REPLY_LATENCIES, row->id, ticks, row->calls * sizeof *ticks);
}

void latency_job(const struct plan *plan)
{
    const struct call *calls = bind_rows(plan);
    for (uint32_t i = 0; i < plan->head.row_count; i++)
        time_singly(plan, &plan->rows[i], &calls[i]);
}
