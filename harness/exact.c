#include "harness/exact.h"

#include "harness/group.h"
#include "results/meta.h"
#include "results/summary.h"
#include "util/fail.h"
#include "util/file.h"
#include "util/random.h"
#include "util/text.h"

enum { WORKERS = 8, RAREST_IN_LOOPS = 10 };
/* In a worker's short loops, so that a row meets a period of 48 a dozen times. */
enum { FEWEST_PASSES = 24 };
/* The ticks of HZ=1000 come every million instructions, and miss 4 in 10 of such windows. */
enum { LONGEST_WINDOW = 600000, LOOPS_PER_WINDOW = 3 };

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

/* Work that recurs every few calls comes out exactly if a loop holds a whole number of periods. */
struct windowing {
    uint32_t passes[7]; /* the longest that fits is taken */
    uint32_t per_worker;
};

/* Random bytes come 96 at a time: for the vDSO, and on arm64 for each system call's stack. */
static const struct windowing usual = {{96, 48, 24, 12, 6, 2, 1}, 4};
/* Pages are accounted for 64 at a time. Some kernels do more in one window of 13, so take many. */
static const struct windowing of_faults = {{64, 32, 16, 8, 4, 2, 1}, 16};

/* The warm-up is of random length, so that rarer work is met at any point of its period. */
static struct row_timing timing_of(struct session *session, uint32_t row)
{
    const struct row_plan *plan = &session->rows[row];
    const struct windowing *windowing =
        session->result->rows[row].traits.crossing == CROSSING_FAULT ? &of_faults : &usual;
    const double fitting =
        LONGEST_WINDOW / (LOOPS_PER_WINDOW * plan->operations_per_pass * plan->call_ns);
    const uint32_t *passes = windowing->passes;
    while (*passes > 1 && *passes > fitting)
        passes++;
    const uint32_t calls = *passes * plan->operations_per_pass;
    const uint32_t warm_calls = 2 * calls + random_below(&session->random, RAREST_IN_LOOPS * calls);
    const uint32_t enough = fitting >= 1 ? FEWEST_PASSES / *passes : 0;
    return (struct row_timing){warm_calls, calls, .batches = MAX(windowing->per_worker, enough)};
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

static bool count_group(struct session_group *group)
{
    struct launch launch = group_launch(group, JOB_EXACT, 0, receive);
    EACH_OK_ROW (row, group)
        group_add_timed_row(group, &launch, row, timing_of(group->session, row));
    return group_run(group, &launch);
}

/* Fresh workers have fresh addresses and ids, so a count that depends on those shows it. */
bool exact_measure(struct session *session)
{
    for (uint32_t worker = 0; worker < WORKERS; worker++) {
        progress_show("Counting instructions", (double)worker / WORKERS);
        for (size_t i = 0; i < session->group_count; i++)
            if (!count_group(&session->groups[i]))
                return false;
    }
    return true;
}
