#include "harness/worker/count.h"

#include <unistd.h>

#include "harness/worker/perf.h"
#include "harness/worker/rows.h"
#include "harness/worker/threads.h"
#include "harness/worker/timer.h"
#include "harness/worker/witness.h"
#include "harness/worker/working_set.h"
#include "workloads/registry.h"

enum { PASSES = 3, WITNESS_PASSES = 4096 };

struct event_reading {
    uint64_t value, enabled_ns, running_ns;
};

/* What several passes add up to. */
struct tally {
    uint64_t enabled_ns, running_ns;
    size_t passes; /* in which the event was counted */
    bool has_moved;
};

/* A pinned event that cannot be scheduled reads as end of file, which leaves it never running. */
static struct event_reading read_event(int fd)
{
    struct event_reading reading = {.enabled_ns = 1};
    worker_require(read(fd, &reading, sizeof reading) >= 0, "read a counter");
    return reading;
}

static uint64_t read_value(void *fd)
{
    return read_event(*(const int *)fd).value;
}

/* The loop that is counted, or with `is_empty` all that goes with it but the calls. */
struct counted_loop {
    const struct call *call;
    uint32_t row, calls;
    bool is_empty;
};

/* How far the event moved for the loop. `around` gets the readings before and after. */
static uint64_t count_pass(int fd, const struct counted_loop *loop, struct event_reading around[2])
{
    const uint32_t calls = loop->is_empty ? 0 : loop->calls;
    if (plan.head.working_set.size && loop->row != NO_ROW) {
        around[0] = read_event(fd);
        const uint64_t moved = working_set_measure(
            loop->call, loop->row, loop->calls, !loop->is_empty, (struct meter){read_value, &fd});
        around[1] = read_event(fd);
        return moved;
    }
    call_before_batch(loop->call, calls);
    around[0] = read_event(fd);
    const long result = loop->call->loop(loop->call, calls);
    around[1] = read_event(fd);
    if (calls && loop->row != NO_ROW)
        row_require_right(loop->call, loop->row, result);
    return around[1].value - around[0].value;
}

/*
 * The median of a few passes, scaled to the time enabled. Where the scheduler's clock is unstable,
 * both times can stand still for a whole pass; an event that has always run is counted all the
 * same.
 */
static uint64_t count_passes(int fd, struct counted_loop loop, struct tally *tally)
{
    uint64_t values[PASSES];
    for (int i = 0; i < PASSES; i++) {
        struct event_reading around[2];
        const uint64_t moved = count_pass(fd, &loop, around);
        const struct event_reading before = around[0], after = around[1];
        tally->has_moved |= after.value != 0;
        if (after.running_ns <= before.running_ns && after.running_ns != after.enabled_ns)
            continue;
        const uint64_t enabled = after.enabled_ns - before.enabled_ns;
        const uint64_t running = after.running_ns - before.running_ns;
        const double scale = running ? (double)enabled / (double)running : 1;
        values[tally->passes++] = (uint64_t)((double)moved * scale);
        tally->enabled_ns += enabled;
        tally->running_ns += running;
    }
    return tally->passes ? worker_median(values, tally->passes) : 0;
}

static void count_row(int fd, const struct call *call, uint32_t row, uint32_t calls,
                      struct wire_count count)
{
    if (fd >= 0) {
        struct tally tally = {0};
        const uint64_t empty =
            count_passes(fd, (struct counted_loop){call, row, calls, true}, &(struct tally){0});
        const uint64_t full =
            count_passes(fd, (struct counted_loop){call, row, calls, false}, &tally);
        count.per_call = full > empty ? (double)(full - empty) / calls : 0;
        count.running_share = tally.enabled_ns ? (double)tally.running_ns / (double)tally.enabled_ns
                                               : tally.passes > 0;
        count.has_moved = tally.has_moved;
        count.stood = full == 0;
    }
    channel_reply(REPLY_DATA, row, &count, sizeof count);
}

/* An event counts a partner only if that inherits it, so the rows are set up after each opening. */
void count_job(void)
{
    const struct workload_case *first = registry_find(plan.rows->case_name);
    const bool has_partner = first && first->traits.flags & TRAIT_NEEDS_PARTNER;
    working_set_prepare();
    for (uint32_t event = 0; event < plan.head.event_count; event++) {
        struct wire_count count = {.event = event};
        const int fd = perf_open(&plan.events[event], *plan.cpus, has_partner, &count);
        count_row(fd, &(struct call){.loop = witness_multiply_chain}, NO_ROW, WITNESS_PASSES,
                  count);
        struct call *calls = rows_bind();
        for (uint32_t i = 0; i < plan.head.row_count; i++) {
            const struct wire_row *row = &plan.rows[i];
            row_warm_up(&calls[i], row->id, fd >= 0 ? row->warm_calls : 0);
            count_row(fd, &calls[i], row->id, call_passes_at_once(&calls[i], row->calls), count);
        }
        rows_tear_down(calls);
        worker_require(fd < 0 || close(fd) == 0, "close a counter");
    }
    thread_require_cpu(*plan.cpus);
}
