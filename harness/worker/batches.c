#include "harness/worker/batches.h"

#include <errno.h>
#include <stdatomic.h>
#include <sys/param.h>
#include <sys/resource.h>

#include "harness/worker/rows.h"
#include "harness/worker/sweep.h"
#include "harness/worker/threads.h"
#include "harness/worker/timer.h"
#include "harness/worker/witness.h"
#include "harness/worker/working_set.h"

/* A step is a batch with its witnesses. One of so many batch lengths may have lost the CPU. */
enum { LONG_STEP = 4 };
/* Usage is read only after long steps, so a smaller loss may date from the short steps before. */
static const double least_taken_share = 0.15;
/* A loop of the fixed method is the only step of its worker, so any loss is its own. */
static const double least_taken_share_of_loop = 0.02;

/* What the kernel has counted for a thread so far. */
struct cpu_usage {
    uint64_t ticks;
    uint64_t cpu_ns; /* its partner's included */
    long preemptions, sleeps;
};

/* Aligned, so that no two threads write to one cache line. */
struct timing_thread {
    _Alignas(128) uint32_t cpu;
    pthread_t handle;
    struct call *calls;
    struct wire_batch *batches;
    uint32_t batch_count;
    uint32_t arrivals_due;
    struct cpu_usage usage;
    uint64_t step_start;
    struct wire_witness seen;
};

static _Alignas(128) atomic_uint arrivals;

/*
 * A barrier at which a thread goes on making the call, so that every batch runs, from its first
 * call to its last, against all the other threads.
 */
static void keep_calling_until_all_arrive(struct timing_thread *self, const struct call *call)
{
    if (plan.head.thread_count == 1)
        return;
    self->arrivals_due += plan.head.thread_count;
    atomic_fetch_add(&arrivals, 1);
    while (atomic_load(&arrivals) < self->arrivals_due)
        call_run(call, 4);
}

static void read_usage(struct timing_thread *self)
{
    /* A row with a partner is alone in its worker, so it is the first. */
    const clockid_t partner = self->calls->partner_clock;
    struct rusage switches;
    worker_require(getrusage(RUSAGE_THREAD, &switches) == 0, "read the thread's context switches");
    /* A thread that sleeps while its partner runs leaves the CPU busy, so that is no sleep. */
    self->usage = (struct cpu_usage){timer_read(plan.head.timer), .preemptions = switches.ru_nivcsw,
                                     .sleeps = partner ? 0 : switches.ru_nvcsw};
    self->usage.cpu_ns = timer_clock_ns(CLOCK_THREAD_CPUTIME_ID);
    self->usage.cpu_ns += partner ? timer_clock_ns(partner) : 0;
}

/*
 * The ticks for which the scheduler or the host took the CPU away: wall time less CPU time. If the
 * thread only slept, that difference is the call's own cost.
 */
static double ticks_taken(const struct cpu_usage *before, const struct cpu_usage *now)
{
    if (now->sleeps != before->sleeps && now->preemptions == before->preemptions)
        return 0;
    return (double)(now->ticks - before->ticks) -
           (double)(now->cpu_ns - before->cpu_ns) * plan.head.timer_khz / 1e6;
}

/* Asks the kernel only after a long step, since asking is a system call between two batches. */
static void note_preemption(struct timing_thread *self, struct wire_batch *batch)
{
    self->step_start = timer_read(plan.head.timer);
    const double step = (double)(self->step_start - batch->start);
    if (step < LONG_STEP * (double)plan.head.batch_ticks)
        return;
    const struct cpu_usage before = self->usage;
    read_usage(self);
    const double taken = ticks_taken(&before, &self->usage);
    const double least = plan.head.witness_passes ? least_taken_share : least_taken_share_of_loop;
    batch->taken_ticks = taken > least * step ? (uint64_t)(taken < step ? taken : step) : 0;
}

static void time_loop(const struct call *call, struct wire_batch *batch)
{
    long result;
    batch->ticks = timer_time_loop(plan.head.timer, call, batch->calls, &result);
    row_require_right(call, batch->row, result);
}

static void time_batch(struct timing_thread *self, uint32_t index, struct wire_batch *batch)
{
    const struct wire_row *row = &plan.rows[index];
    const struct call *call = &self->calls[index];
    *batch = (struct wire_batch){.start = self->step_start,
                                 .row = row->id,
                                 .calls = row->calls,
                                 .cpu = self->cpu,
                                 .before = self->seen};
    row_warm_up(call, row->id, 0);
    keep_calling_until_all_arrive(self, call);
    if (plan.head.working_set.size)
        working_set_time(call, (batch - self->batches) % 2, batch);
    else
        time_loop(call, batch);
    keep_calling_until_all_arrive(self, call);
    if (plan.head.witness_passes)
        self->seen = witness_read(plan.head.timer, plan.head.witness_passes);
    batch->after = self->seen;
    note_preemption(self, batch);
}

/* After untimed work that took long, so that a loss in it is not a batch's. */
static void read_usage_if_late(struct timing_thread *self, uint64_t start, uint64_t usual_ticks)
{
    if (timer_read(plan.head.timer) - start >= usual_ticks + LONG_STEP * plan.head.batch_ticks)
        read_usage(self);
}

static void call_untimed(struct timing_thread *self, uint32_t index, uint32_t count,
                         uint64_t usual_ticks)
{
    const uint64_t start = timer_read(plan.head.timer);
    row_warm_up(&self->calls[index], plan.rows[index].id, count);
    read_usage_if_late(self, start, usual_ticks);
}

/* No other system call should follow: on Zen 4, reading the usage makes getpid 4% dearer again. */
static void sweep(struct timing_thread *self)
{
    enum { BATCHES_PER_SWEEP = 20 };
    const uint64_t start = timer_read(plan.head.timer);
    sweep_predictor();
    read_usage_if_late(self, start, BATCHES_PER_SWEEP * plan.head.batch_ticks);
}

static void warm_up_amid_work(struct timing_thread *self, uint32_t index)
{
    const uint64_t start = timer_read(plan.head.timer);
    const struct wire_row *row = &plan.rows[index];
    working_set_time(&self->calls[index], true,
                     &(struct wire_batch){.row = row->id, .calls = row->warm_calls});
    read_usage_if_late(self, start, 0);
}

/*
 * The warm-up also takes the page faults and keys getrandom. No briefer loop goes before it: on
 * Zen 5 a first loop of two calls leaves a call of 7 cycles at 5 for the life of the process.
 */
static void visit(struct timing_thread *self, uint32_t index)
{
    enum { FEWEST_WARM_CALLS = 2 };
    const struct wire_row *row = &plan.rows[index];
    const uint64_t warm_ticks =
        plan.head.witness_passes ? plan.head.batch_ticks * row->warm_calls / row->calls : 0;
    call_untimed(self, index, row->phase_calls, 0);
    if (row->sweep)
        sweep(self);
    call_untimed(self, index, MAX(row->warm_calls, FEWEST_WARM_CALLS), warm_ticks);
    if (plan.head.working_set.size)
        warm_up_amid_work(self, index);
    if (plan.head.witness_passes)
        self->seen = witness_read(plan.head.timer, plan.head.witness_passes);
    self->step_start = timer_read(plan.head.timer);
    for (uint32_t i = 0; i < row->batches; i++)
        time_batch(self, index, &self->batches[self->batch_count++]);
}

static void prepare(struct timing_thread *self)
{
    self->cpu = thread_pin(self->cpu);
    working_set_prepare();
    self->calls = rows_bind();
    size_t batches = 0;
    for (uint32_t i = 0; i < plan.head.row_count; i++)
        batches += plan.rows[i].batches;
    self->batches = worker_map(batches, sizeof *self->batches);
    if (plan.head.witness_passes)
        witness_read(plan.head.timer, plan.head.witness_passes);
    read_usage(self);
}

static void *visit_rows(void *argument)
{
    struct timing_thread *self = argument;
    prepare(self);
    for (uint32_t i = 0; i < plan.head.row_count; i++)
        visit(self, i);
    rows_tear_down(self->calls);
    thread_require_cpu(self->cpu);
    return NULL;
}

void batches_job(void)
{
    struct timing_thread *threads = worker_map(plan.head.thread_count, sizeof *threads);
    for (uint32_t i = 0; i < plan.head.thread_count; i++) {
        threads[i] = (struct timing_thread){.cpu = plan.cpus[i]};
        if (i > 0)
            threads[i].handle = thread_start(visit_rows, &threads[i]);
    }
    visit_rows(threads);
    for (uint32_t i = 0; i < plan.head.thread_count; i++) {
        errno = i > 0 ? pthread_join(threads[i].handle, NULL) : 0;
        worker_require(errno == 0, "join a thread");
        channel_reply(REPLY_DATA, NO_ROW, threads[i].batches,
                      threads[i].batch_count * sizeof(struct wire_batch));
    }
}

static void time_singly(const struct wire_row *row, const struct call *call)
{
    uint32_t *ticks = worker_map(row->calls, sizeof *ticks);
    long result = 0;
    row_warm_up(call, row->id, row->warm_calls);
    /* A loop of no passes takes the page faults of the worker's code, and none of the call's. */
    timer_time_loop(plan.head.timer, call, 0, &result);
    for (uint32_t i = 0; i < row->calls; i++) {
        working_set_work();
        ticks[i] = timer_saturate(timer_time_loop(plan.head.timer, call, 1, &result));
        row_require_right(call, row->id, result);
    }
    channel_reply(REPLY_DATA, row->id, ticks, row->calls * sizeof *ticks);
}

void batches_latency_job(void)
{
    working_set_prepare();
    struct call *calls = rows_bind();
    for (uint32_t i = 0; i < plan.head.row_count; i++)
        time_singly(&plan.rows[i], &calls[i]);
    rows_tear_down(calls);
    thread_require_cpu(*plan.cpus);
}
