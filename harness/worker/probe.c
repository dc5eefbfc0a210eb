#include "harness/worker/probe.h"

#include <stdio.h>

#include "harness/worker/entry.h"
#include "harness/worker/rows.h"
#include "harness/worker/timer.h"

enum { SIZING_TRIES = 3, MOST_CALLS = 1 << 24 };

/* The fastest of a few loops, which grow until they take half a batch. */
static double rough_ticks_per_call(const struct call *call, uint32_t row)
{
    for (uint32_t count = 1;; count *= 4) {
        uint64_t fastest = UINT64_MAX;
        for (int i = 0; i < SIZING_TRIES; i++) {
            long result;
            channel_note_progress(row);
            const uint64_t ticks = timer_time_loop(plan.head.timer, call, count, &result);
            row_require_right(call, row, result);
            fastest = ticks < fastest ? ticks : fastest;
        }
        if (2 * fastest >= plan.head.batch_ticks || count >= MOST_CALLS)
            return (double)fastest / count;
    }
}

static struct obstacle try_call(const struct call *call, uint32_t row, struct wire_probe *found)
{
    call_reset(call);
    const long result = call_run(call, 1);
    const struct obstacle error = call_error(call, result);
    if (error.text)
        return error;
    row_require_right(call, row, result);
    if (call->of->workload->resolution_ns)
        found->resolution_ns = call->of->workload->resolution_ns(call);
    if (plan.head.batch_ticks)
        found->call_ticks = rough_ticks_per_call(call, row);
    return NO_OBSTACLE;
}

void probe_job(void)
{
    void *output = worker_map(1, CALL_OUTPUT_SIZE);
    for (uint32_t i = 0; i < plan.head.row_count; i++) {
        const struct wire_row *row = &plan.rows[i];
        struct wire_probe found = {0};
        channel_note_progress(row->id);
        struct call call;
        struct obstacle obstacle = row_bind(&call, row, output);
        if (!obstacle.text) {
            obstacle = try_call(&call, row->id, &found);
            call_tear_down(&call);
        }
        found.reason_code = obstacle.code;
        if (obstacle.text)
            snprintf(found.obstacle, sizeof found.obstacle, "%s", obstacle.text);
        else
            found.entry = entry_probe(&call);
        channel_reply(REPLY_DATA, row->id, &found, sizeof found);
    }
}
