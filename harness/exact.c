#include "harness/exact.h"

#include "harness/group.h"
#include "results/meta.h"
#include "results/summary.h"
#include "util/fail.h"
#include "util/file.h"
#include "util/text.h"

enum { WORKERS = 8, WINDOWS_PER_WORKER = 4 };
/* Two such windows fit between the ticks of HZ=1000, which come every million instructions. */
enum { LONGEST_WINDOW = 400000, LOOPS_PER_WINDOW = 3 };

bool exact_prepare(const struct session *session)
{
    for (size_t i = 0; i < session->worker_count; i++) {
        const struct worker *worker = &session->workers[i];
        if (!session->emulated || !worker->info.counts_instructions)
            return fail("--method exact needs a CPU counter that counts instructions, and this "
                        "one does not: `vdsobench boot --exact` starts a guest that has one");
        const char *digest = file_sha256(worker->program);
        if (!digest)
            return false;
        meta_set(session->result, text_of("worker.%s.sha256", worker->name), "%s", digest);
    }
    return true;
}

/*
 * Work that recurs every few calls comes out exactly if the loop holds a whole number of its
 * periods. The kernel batches its statistics by 64, and getrandom refills after 96 bytes.
 */
static uint32_t calls_of(const struct session *session, uint32_t row)
{
    static const uint32_t usual[] = {64, 32, 16, 8, 4, 2, 1}, random[] = {96, 48, 24, 12, 6, 2, 1};
    const struct row_plan *plan = &session->rows[row];
    const double pass_ns = plan->operations_per_pass * plan->call_ns;
    const uint32_t *passes = row_has(&session->result->rows[row], TRAIT_RANDOM) ? random : usual;
    while (*passes > 1 && LOOPS_PER_WINDOW * *passes * pass_ns > LONGEST_WINDOW)
        passes++;
    return *passes * plan->operations_per_pass;
}

static struct sample sample_of(const struct session_group *group, const struct wire_window *window,
                               uint64_t first_start)
{
    const struct session *session = group->session;
    const struct witness none = {NAN, NAN, NAN, NAN};
    return (struct sample){
        .row = window->row,
        .process = session->processes,
        .cpu = *group->placement.spread.ids,
        .calls = window->calls * session->rows[window->row].operations_per_pass,
        .preempted = window->interrupted != 0,
        .taken_ns = NAN,
        .start_us = round(session->launch_s * 1e6 + (double)(window->start - first_start) / 1000),
        .elapsed_ns = (double)window->twice,
        .work_ns = (double)window->once,
        .before = none,
        .after = none,
    };
}

static bool receive(void *context, const struct reply *reply)
{
    const struct session_group *group = context;
    const struct wire_window *windows = reply->items;
    for (size_t i = 0; i < reply->count; i++) {
        if (!group_has_row(group, windows[i].row) || !windows[i].calls)
            return false;
        const struct sample sample = sample_of(group, &windows[i], windows->start);
        summary_add(group->session->result, &sample);
    }
    return hwloc_bitmap_set(group->session->used_cpus, *group->placement.spread.ids) == 0;
}

static bool count_group(struct session_group *group, uint32_t worker)
{
    struct launch launch = group_launch(group, JOB_EXACT, 0, receive);
    EACH_OK_ROW (row, group) {
        const uint32_t calls = calls_of(group->session, row);
        group_add_timed_row(
            group, &launch, row,
            (struct row_timing){2 * calls + worker, calls, .batches = WINDOWS_PER_WORKER});
    }
    return group_run(group, &launch);
}

/* Fresh workers have fresh addresses and ids, so a count that depends on those shows it. */
bool exact_measure(struct session *session)
{
    for (uint32_t worker = 0; worker < WORKERS; worker++) {
        progress_show("Counting instructions", (double)worker / WORKERS);
        for (size_t i = 0; i < session->group_count; i++)
            if (!count_group(&session->groups[i], worker))
                return false;
    }
    return true;
}
