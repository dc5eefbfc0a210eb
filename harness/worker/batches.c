/* The timing itself: rounds of batches with witnesses between them, on one thread or several. */
#include <errno.h>
#include <stdatomic.h>
#include <sys/resource.h>

#include "harness/worker/jobs.h"
#include "harness/worker/threads.h"
#include "harness/worker/timer.h"
#include "harness/worker/witness.h"
#include "util/random.h"

/* A step that takes this many batches' time may have lost the CPU. */
enum { SUSPICIOUS_STEP = 4 };

struct timing_thread {
    const struct plan *plan;
    uint32_t cpu;
    pthread_t handle;
    struct call *calls;
    struct wire_batch *batches;
    uint32_t batch_count;
    uint32_t arrivals_due;
    long preemptions;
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
    if (self->plan->head.thread_count == 1)
        return;
    self->arrivals_due += self->plan->head.thread_count;
    atomic_fetch_add(&arrivals, 1);
    while (atomic_load(&arrivals) < self->arrivals_due)
        call->loop(call, 4);
}

static long count_preemptions(void)
{
    struct rusage usage;
    require(getrusage(RUSAGE_THREAD, &usage) == 0, "read the thread's context switches");
    return usage.ru_nivcsw;
}

/* Asks the kernel only after a long step, since asking is a system call between two batches. */
static bool was_preempted(struct timing_thread *self)
{
    const uint64_t start = self->step_start;
    self->step_start = timer_read(self->plan->head.timer);
    if (self->step_start - start < SUSPICIOUS_STEP * self->plan->head.batch_ticks)
        return false;
    const long before = self->preemptions;
    self->preemptions = count_preemptions();
    return self->preemptions != before;
}

static void time_batch(struct timing_thread *self, uint32_t index, struct wire_batch *batch)
{
    const struct wire_plan *head = &self->plan->head;
    const struct wire_row *row = &self->plan->rows[index];
    const struct call *call = &self->calls[index];
    *batch = (struct wire_batch){.start = self->step_start,
                                 .row = row->id,
                                 .calls = row->calls,
                                 .cpu = self->cpu,
                                 .before = self->seen};
    long result;
    warm_up(self->plan, call, row->id, row->warm_calls);
    keep_calling_until_all_arrive(self, call);
    batch->ticks = time_loop(head->timer, call, row->calls, &result);
    require_right(call, row->id, result);
    keep_calling_until_all_arrive(self, call);
    if (head->witness_passes)
        self->seen = read_witnesses(head->timer, head->witness_passes);
    batch->after = self->seen;
    batch->preempted = was_preempted(self);
}

/* Takes the page faults, and keys getrandom, before anything is timed. */
static void prepare(struct timing_thread *self)
{
    const struct plan *plan = self->plan;
    pin_thread(self->cpu);
    self->calls = bind_rows(plan);
    self->batches =
        map_memory((size_t)plan->head.rounds * plan->head.row_count, sizeof *self->batches);
    for (uint32_t i = 0; i < plan->head.row_count; i++)
        warm_up(plan, &self->calls[i], plan->rows[i].id, 2);
    self->preemptions = count_preemptions();
    for (int i = 0; i < 2 && plan->head.witness_passes; i++)
        self->seen = read_witnesses(plan->head.timer, plan->head.witness_passes);
    self->step_start = timer_read(plan->head.timer);
}

/* All threads draw the same order from the same seed. */
static void *time_rounds(void *argument)
{
    struct timing_thread *self = argument;
    const struct wire_plan *head = &self->plan->head;
    uint64_t seed = head->seed;
    uint32_t *order = map_memory(head->row_count, sizeof *order);
    for (uint32_t i = 0; i < head->row_count; i++)
        order[i] = i;
    prepare(self);
    for (uint32_t round = 0; round < head->rounds; round++) {
        if (head->shuffle)
            random_shuffle(&seed, order, head->row_count);
        for (uint32_t i = 0; i < head->row_count; i++)
            time_batch(self, order[i], &self->batches[self->batch_count++]);
    }
    note_progress(self->plan, NO_ROW);
    if (current_cpu() != self->cpu)
        give_up(REPLY_FAULT, NO_ROW, "it was moved off CPU %u", (unsigned)self->cpu);
    return NULL;
}

void time_job(const struct plan *plan)
{
    /* Apart, so that no two threads write to one cache line. */
    struct {
        _Alignas(128) struct timing_thread thread;
    } *slots = map_memory(plan->head.thread_count, sizeof *slots);
    for (uint32_t i = 0; i < plan->head.thread_count; i++) {
        slots[i].thread = (struct timing_thread){.plan = plan, .cpu = plan->cpus[i]};
        if (i > 0)
            slots[i].thread.handle = start_thread(time_rounds, &slots[i].thread);
    }
    time_rounds(&slots[0].thread);
    for (uint32_t i = 0; i < plan->head.thread_count; i++) {
        const struct timing_thread *thread = &slots[i].thread;
        errno = i > 0 ? pthread_join(thread->handle, NULL) : 0;
        require(errno == 0, "join a thread");
        send_reply(REPLY_BATCHES, NO_ROW, thread->batches,
                   thread->batch_count * sizeof *thread->batches);
    }
}
