#include "harness/worker/count.h"

#include <errno.h>
#include <linux/perf_event.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "harness/worker/rows.h"
#include "harness/worker/threads.h"
#include "harness/worker/timer.h"
#include "harness/worker/witness.h"
#include "workloads/registry.h"

enum { PASSES = 3, WITNESS_PASSES = 4096 };

struct event_reading {
    uint64_t value, enabled_ns, running_ns;
};

static int open_event(const struct wire_event *event, bool inherit, struct wire_count *count)
{
    union {
        struct perf_event_attr attr;
        struct wire_event wire;
    } both = {0};
    both.wire = *event;
    both.attr.size = sizeof *event;
    both.attr.inherit = inherit;
    both.attr.read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING;
    long fd = syscall(SYS_perf_event_open, &both.attr, 0, -1, -1, 0UL);
    if (fd < 0 && errno == EACCES && !both.attr.exclude_user && !both.attr.exclude_kernel) {
        both.attr.exclude_kernel = 1;
        fd = syscall(SYS_perf_event_open, &both.attr, 0, -1, -1, 0UL);
        count->user_only = fd >= 0;
    }
    count->error = fd < 0 ? (uint32_t)errno : 0;
    return (int)fd;
}

/* A pinned event that cannot be scheduled reads as end of file, which leaves it never running. */
static struct event_reading read_event(int fd)
{
    struct event_reading reading = {0};
    worker_require(read(fd, &reading, sizeof reading) >= 0, "read a counter");
    return reading;
}

/* The median of a few passes, scaled to the time enabled; `total` sums their times. */
static uint64_t count_passes(int fd, const struct call *call, uint32_t calls,
                             struct event_reading *total)
{
    uint64_t values[PASSES];
    size_t counted = 0;
    for (int i = 0; i < PASSES; i++) {
        call_before_batch(call, calls);
        const struct event_reading before = read_event(fd);
        call->loop(call, calls);
        const struct event_reading after = read_event(fd);
        if (after.running_ns <= before.running_ns)
            continue;
        const uint64_t enabled = after.enabled_ns - before.enabled_ns;
        const uint64_t running = after.running_ns - before.running_ns;
        const double scale = (double)enabled / (double)running;
        values[counted++] = (uint64_t)((double)(after.value - before.value) * scale);
        total->enabled_ns += enabled;
        total->running_ns += running;
    }
    return counted ? worker_median(values, counted) : 0;
}

static void count_row(int fd, const struct call *call, uint32_t row, uint32_t calls,
                      struct wire_count count)
{
    if (fd >= 0) {
        struct event_reading times = {0}, ignored = {0};
        const uint64_t empty = count_passes(fd, call, 0, &ignored);
        const uint64_t full = count_passes(fd, call, calls, &times);
        count.per_call = full > empty ? (double)(full - empty) / calls : 0;
        if (times.enabled_ns)
            count.running_share = (double)times.running_ns / (double)times.enabled_ns;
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
        const int fd = open_event(&plan.events[event], has_partner, &count);
        count_row(fd, &(struct call){.loop = witness_multiply_chain}, NO_ROW, WITNESS_PASSES,
                  count);
        struct call *calls = rows_bind();
        for (uint32_t i = 0; i < plan.head.row_count; i++) {
            const struct wire_row *row = &plan.rows[i];
            row_warm_up(&calls[i], row->id, fd >= 0 ? row->warm_calls : 0);
            count_row(fd, &calls[i], row->id, row->calls, count);
        }
        rows_tear_down(calls);
        worker_require(fd < 0 || close(fd) == 0, "close a counter");
    }
    thread_require_cpu(*plan.cpus);
}
