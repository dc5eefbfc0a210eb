#include "harness/worker/exchanges.h"

#include "harness/worker/rows.h"
#include "harness/worker/surroundings.h"
#include "harness/worker/timer.h"
#include "workloads/exchange.h"

static uint64_t note_progress(void)
{
    channel_note_progress(plan.rows->id);
    return timer_raw_ns();
}

static double tick_ns(void)
{
    const double ns = timer_counter_tick_ns();
    if (ns == 0)
        worker_give_up(REPLY_REFUSED, NO_ROW, "the counter's rate cannot be told");
    return ns;
}

void exchanges_job(void)
{
    const struct wire_row *row = plan.rows;
    const uint32_t count = plan.head.row_count;
    if (surroundings.is_gvisor)
        worker_give_up(REPLY_REFUSED, NO_ROW, GVISOR_UNTIED);
    const struct workload_case *of = row_case(row);
    if (!of->workload->reading)
        worker_give_up(REPLY_REFUSED, NO_ROW, "the case does not tell what it read");
    struct exchange *exchanges = worker_map(count, sizeof *exchanges);
    for (uint32_t i = 0; i < count; i++)
        exchanges[i] =
            (struct exchange){.cpu = row[i].pair.cpu, .other_cpu = row[i].pair.other_cpu};
    const struct exchange_plan wanted = {of, row->path,
                                         of->traits.flags & TRAIT_COUNTER ? tick_ns() : 1,
                                         1e3 * row->pair.span_us * count, note_progress};
    const struct obstacle obstacle = exchange_run(&wanted, exchanges, count);
    if (obstacle.text)
        worker_give_up(obstacle.code == REASON_WORKER_FAULT ? REPLY_FAULT : REPLY_REFUSED, row->id,
                       "%s", obstacle.text);
    for (uint32_t i = 0; i < count; i++)
        channel_reply(REPLY_DATA, row->id, &exchanges[i], sizeof *exchanges);
}
