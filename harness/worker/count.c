#include "harness/worker/count.h"

#include <unistd.h>

#include "harness/worker/perf.h"
#include "harness/worker/rows.h"
#include "harness/worker/threads.h"
#include "harness/worker/timer.h"
#include "harness/worker/witness.h"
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

/*
 * The median of a few passes, scaled to the time enabled. Where the scheduler's clock is unstable,
 * both times can stand still for a whole pass; an event that has always run is counted all the
 * same.
 */
static uint64_t count_passes(int fd, const struct call *call, uint32_t calls, struct tally *tally)
{
    uint64_t values[PASSES];
    for (int i = 0; i < PASSES; i++) {
        call_before_batch(call, calls);
        const struct event_reading before = read_event(fd);
        call->loop(call, calls);
        const struct event_reading after = read_event(fd);
        tally->has_moved |= after.value != 0;
        if (after.running_ns <= before.running_ns && after.running_ns != after.enabled_ns)
            continue;
        const uint64_t enabled = after.enabled_ns - before.enabled_ns;
        const uint64_t running = after.running_ns - before.running_ns;
        const double scale = running ? (double)enabled / (double)running : 1;
        values[tally->passes++] = (uint64_t)((double)(after.value - before.value) * scale);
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
        const uint64_t empty = count_passes(fd, call, 0, &(struct tally){0});
        const uint64_t full = count_passes(fd, call, calls, &tally);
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
