/* Finds out whether each row works, whether it enters the kernel, and roughly what it costs. */
#include <stdio.h>

#include "harness/worker/entry.h"
#include "harness/worker/jobs.h"
#include "harness/worker/timer.h"

enum { SIZING_TRIES = 3, MOST_CALLS = 1 << 24 };

static uint64_t fastest_of_tries(const struct plan *plan, const struct call *call, uint32_t row,
                                 uint32_t count)
{
    uint64_t fastest = UINT64_MAX;
    for (int i = 0; i < SIZING_TRIES; i++) {
        long result;
        note_progress(plan, row);
        const uint64_t ticks = time_loop(plan->head.timer, call, count, &result);
        require_right(call, row, result);
        fastest = ticks < fastest ? ticks : fastest;
    }
    return fastest;
}

static double rough_ticks_per_call(const struct plan *plan, const struct call *call, uint32_t row)
{
    for (uint32_t count = 1;; count *= 4) {
        const uint64_t ticks = fastest_of_tries(plan, call, row, count);
        if (2 * ticks >= plan->head.batch_ticks || count >= MOST_CALLS)
            return (double)ticks / count;
    }
}

static const char *examine(const struct plan *plan, const struct wire_row *row, void *output,
                           struct wire_probe *found)
{
    struct call call;
    const char *obstacle = bind_row(&call, row, output);
    if (obstacle)
        return obstacle;
    call_reset(&call);
    const long result = call.loop(&call, 1);
    obstacle = call_error(&call, result);
    if (obstacle)
        return obstacle;
    require_right(&call, row->id, result);
    if (call.of->family->resolution_ns)
        found->resolution_ns = call.of->family->resolution_ns(&call);
    if (plan->head.batch_ticks)
        found->call_ticks = rough_ticks_per_call(plan, &call, row->id);
    found->entry = probe_entry(&call);
    return NULL;
}

void probe_job(const struct plan *plan)
{
    void *output = map_memory(1, CALL_OUTPUT_SIZE);
    for (uint32_t i = 0; i < plan->head.row_count; i++) {
        const struct wire_row *row = &plan->rows[i];
        struct wire_probe found = {0};
        note_progress(plan, row->id);
        const char *obstacle = examine(plan, row, output, &found);
        snprintf(found.obstacle, sizeof found.obstacle, "%s", obstacle ? obstacle : "");
        send_reply(REPLY_PROBE, row->id, &found, sizeof found);
    }
}
