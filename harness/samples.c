#include "harness/samples.h"

#include "harness/devices.h"
#include "harness/group.h"
#include "harness/multiply.h"
#include "results/store/write.h"
#include "results/summary.h"

/* The timer's cost moves with the core's state, so each witness measures it afresh. */
static double timer_cost(const struct worker *worker, const struct wire_witness *seen)
{
    const double usual = worker->info.timer_cost_ticks;
    const bool plausible =
        seen->clock && seen->empty <= 2 * (usual + worker->info.timer_step_ticks);
    return plausible ? seen->empty : usual;
}

static struct witness convert_witness(const struct session_group *group,
                                      const struct wire_witness *seen, uint32_t cpu)
{
    const struct worker *worker = group->worker;
    if (!seen->clock)
        return (struct witness){NAN, NAN, NAN, NAN};
    const double cost = timer_cost(worker, seen);
    /* Without a measured figure the witnesses still gate, in units of one multiply. */
    const uint32_t measured_on = group->session->unpinned ? *group->placement.spread.ids : cpu;
    const double cycles = fmax(multiply_cycles(worker, measured_on), 1);
    const double ns_per_pass = worker->ns_per_tick / worker->witness_passes;
    return (struct witness){
        store_round(fmax(seen->clock - cost, 1) * ns_per_pass / MULTIPLIES_PER_PASS / cycles),
        store_round(fmax(seen->width - cost, 1) * ns_per_pass),
        store_round(fmax(seen->window - cost, 1) * ns_per_pass * WINDOW_PASS_DIVISOR),
        store_round(fmax(seen->branch - cost, 1) * ns_per_pass),
    };
}

static double ns_of(const struct worker *worker, double ticks)
{
    return round(fmax(ticks, 1) * worker->ns_per_tick);
}

static struct sample convert_batch(const struct session_group *group,
                                   const struct wire_batch *batch, uint64_t first_start)
{
    const struct worker *worker = group->worker;
    const double cost = timer_cost(worker, &batch->after);
    return (struct sample){
        .row = batch->row,
        .process = group->session->processes,
        .cpu = batch->cpu,
        .calls = batch->calls * group->session->rows[batch->row].operations_per_pass,
        .preempted = batch->taken_ticks != 0,
        .taken_ns = round((double)batch->taken_ticks * worker->ns_per_tick),
        .start_us = round(group->session->launch_s * 1e6 +
                          (double)(batch->start - first_start) * worker->ns_per_tick / 1000),
        .elapsed_ns = ns_of(worker, (double)batch->ticks - cost),
        .work_ns = batch->work_ticks ? ns_of(worker, (double)batch->work_ticks - cost) : 0,
        .before = convert_witness(group, &batch->before, batch->cpu),
        .after = convert_witness(group, &batch->after, batch->cpu),
    };
}

bool samples_receive(void *context, const struct reply *reply)
{
    const struct session_group *group = context;
    const struct wire_batch *batches = reply->items;
    struct session *session = group->session;
    for (size_t i = 0; i < reply->count; i++) {
        if (!group_has_row(group, batches[i].row) || !batches[i].calls ||
            !hwloc_bitmap_isset(topology_permitted(&session->topology), batches[i].cpu) ||
            hwloc_bitmap_set(session->used_cpus, batches[i].cpu) != 0)
            return false;
        const struct sample sample = convert_batch(group, &batches[i], batches[0].start);
        summary_add(session->result, &sample);
    }
    device_check_pace(group, batches, reply->count);
    return true;
}
