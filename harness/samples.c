#include "harness/samples.h"

#include "harness/group.h"
#include "results/meta.h"
#include "results/store/write.h"
#include "util/memory.h"

struct collecting {
    struct session *session;
    const struct session_group *group;
    double multiply_cycles;
};

/* The timer's cost moves with the core's state, so each witness measures it afresh. */
static double timer_cost(const struct worker *worker, const struct wire_witness *seen)
{
    const double usual = worker->is.timer_cost_ticks;
    const bool plausible = seen->clock && seen->empty <= 2 * (usual + worker->is.timer_step_ticks);
    return plausible ? seen->empty : usual;
}

static struct witness convert_witness(const struct collecting *collecting,
                                      const struct wire_witness *seen)
{
    const struct worker *worker = collecting->group->worker;
    if (!seen->clock)
        return (struct witness){NAN, NAN, NAN, NAN};
    const double cost = timer_cost(worker, seen);
    const double ns_per_pass = worker->ns_per_tick / worker->witness_passes;
    return (struct witness){
        store_round(fmax(seen->clock - cost, 1) * ns_per_pass / MULTIPLIES_PER_PASS /
                    collecting->multiply_cycles),
        store_round(fmax(seen->width - cost, 1) * ns_per_pass),
        store_round(fmax(seen->window - cost, 1) * ns_per_pass * WINDOW_PASS_DIVISOR),
        store_round(fmax(seen->branch - cost, 1) * ns_per_pass),
    };
}

static struct sample convert_batch(const struct collecting *collecting,
                                   const struct wire_batch *batch, uint64_t first_start)
{
    const struct worker *worker = collecting->group->worker;
    const double ticks = fmax((double)batch->ticks - timer_cost(worker, &batch->after), 1);
    return (struct sample){
        .row = batch->row,
        .process = collecting->session->processes,
        .cpu = batch->cpu,
        .calls = batch->calls * collecting->session->rows[batch->row].operations_per_pass,
        .preempted = batch->preempted != 0,
        .start_us = round(collecting->session->launch_s * 1e6 +
                          (double)(batch->start - first_start) * worker->ns_per_tick / 1000),
        .elapsed_ns = round(ticks * worker->ns_per_tick),
        .before = convert_witness(collecting, &batch->before),
        .after = convert_witness(collecting, &batch->after),
    };
}

static bool receive_batches(void *context, const struct wire_reply *reply, const void *payload)
{
    const struct collecting *collecting = context;
    const struct wire_batch *batches = payload;
    struct session *session = collecting->session;
    if (reply->kind != REPLY_BATCHES || reply->size % sizeof *batches)
        return false;
    for (size_t i = 0; i < reply->size / sizeof *batches; i++) {
        if (!group_has_row(collecting->group, batches[i].row) || !batches[i].calls ||
            !hwloc_bitmap_isset(session->topology.allowed, batches[i].cpu) ||
            hwloc_bitmap_set(session->used_cpus, batches[i].cpu) != 0)
            return false;
        *APPEND(session->result->samples, session->result->sample_count) =
            convert_batch(collecting, &batches[i], batches[0].start);
    }
    return true;
}

bool samples_collect(struct session *session, struct session_group *group, struct launch *launch)
{
    /* Without a sound figure the witnesses still gate, in units of one multiply. */
    const double multiply_cycles = meta_number(session->result, "cycles.multiply");
    launch->receive = receive_batches;
    launch->context =
        &(struct collecting){session, group, isnan(multiply_cycles) ? 1 : multiply_cycles};
    return group_run(session, group, launch);
}
