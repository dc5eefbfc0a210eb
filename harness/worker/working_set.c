/*
 * The work is a pointer chase in shuffled order, through one cache line in each stride of the
 * memory. Each load waits for the last, so every miss in a cache or the TLB shows in full.
 */
#include "harness/worker/working_set.h"

#include <errno.h>
#include <sys/mman.h>
#include <sys/param.h>

#include "harness/worker/rows.h"
#include "harness/worker/timer.h"
#include "util/random.h"

/* A round is so many legs, each an indirect call from its own site: state for the predictors. */
enum { LEGS = 32, LINE_SIZE = 64 };

struct line {
    const struct line *next;
    const struct line *(*walk)(const struct line *from, uint32_t loads);
};

static _Thread_local struct {
    void *memory;
    const struct line *at; /* each round goes on from the last, so that two cannot overlap */
    uint32_t loads_per_leg;
} set;

static __attribute__((noinline, aligned(64))) const struct line *walk(const struct line *from,
                                                                      uint32_t loads)
{
    for (; loads; loads--)
        from = from->next;
    return from;
}

static __attribute__((noinline, aligned(64))) const struct line *walk_round(const struct line *at,
                                                                            uint32_t loads_per_leg)
{
#pragma GCC unroll 32
    for (int leg = 0; leg < LEGS; leg++)
        at = at->walk(at, loads_per_leg);
    return at;
}

/* Successive strides use successive lines, so that the chase fills a cache's sets evenly. */
static struct line *line_of(uint32_t index)
{
    const size_t stride = plan.head.working_set.stride;
    const size_t page = index * stride / WORKING_SET_STRIDE;
    return (void *)((char *)set.memory + index * stride + page * LINE_SIZE % stride);
}

/* The same order in every worker and every run. */
static void link_lines(uint32_t count)
{
    uint32_t *order = worker_map(count, sizeof *order);
    for (uint32_t i = 0; i < count; i++)
        order[i] = i;
    random_shuffle(&(uint64_t){0}, order, count);
    for (uint32_t i = 0; i < count; i++)
        *line_of(order[i]) = (struct line){line_of(order[(i + 1) % count]), walk};
}

void working_set_prepare(void)
{
    const struct wire_working_set *wanted = &plan.head.working_set;
    if (!wanted->size || set.memory)
        return;
    set.memory =
        mmap(NULL, wanted->size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    worker_require(set.memory != MAP_FAILED, "map the working set");
    /* A kernel without transparent huge pages says EINVAL. */
    worker_require(madvise(set.memory, wanted->size, MADV_NOHUGEPAGE) == 0 || errno == EINVAL,
                   "keep huge pages out of the working set");
    const uint32_t lines = wanted->size / wanted->stride;
    link_lines(lines);
    set.at = line_of(0);
    set.loads_per_leg = howmany(lines, LEGS);
}

void *working_set_memory(void)
{
    return set.memory;
}

void working_set_work(void)
{
    if (set.memory)
        set.at = walk_round(set.at, set.loads_per_leg);
}

double working_set_ticks(void)
{
    enum { TRIES = 5 };
    working_set_prepare();
    uint64_t fastest = set.memory ? UINT64_MAX : 0;
    for (int i = 0; set.memory && i < TRIES; i++) {
        const uint64_t start = timer_read(plan.head.timer);
        working_set_work();
        const uint64_t ticks = timer_read(plan.head.timer) - start;
        fastest = MIN(fastest, ticks);
    }
    return (double)fastest;
}

/*
 * The work follows the call, so that the last call's damage is repaired inside the measurement.
 * Without the fences, half of a vDSO call runs while the work waits for its loads.
 */
static __attribute__((noinline, aligned(64))) long alternate(const struct call *call,
                                                             uint32_t count, uint32_t passes)
{
    const struct line *at = set.at;
    const uint32_t loads_per_leg = set.loads_per_leg;
    long result = 0;
    for (; count; count--) {
        __asm__ volatile(ARCH_FENCE : : "r"(at) : "memory");
        result = call->loop(call, passes);
        __asm__ volatile(ARCH_FENCE : : : "memory");
        at = walk_round(at, loads_per_leg);
    }
    set.at = at;
    return result;
}

/*
 * Unmeasured rounds go first, since the caches take more than one to settle. A step before a batch
 * holds for one run of the loop, so with one each call is measured singly.
 */
uint64_t working_set_measure(const struct call *call, uint32_t row, uint32_t count, uint32_t passes,
                             struct meter meter)
{
    enum { SETTLING_ROUNDS = 2 };
    const bool singly = call->of->workload->before_batch;
    const uint32_t at_once = singly ? 1 : count;
    uint64_t sum = 0;
    for (uint32_t done = 0; done < count; done += at_once) {
        call_before_batch(call, 1);
        alternate(call, SETTLING_ROUNDS, singly ? 0 : passes);
        const uint64_t start = meter.read(meter.context);
        const long last = alternate(call, at_once, passes);
        sum += meter.read(meter.context) - start;
        if (passes)
            row_require_right(call, row, last);
    }
    return sum;
}

static uint64_t read_timer(void *unused)
{
    (void)unused;
    return timer_read(plan.head.timer);
}

void working_set_time(const struct call *call, bool calls_first, struct wire_batch *batch)
{
    for (uint32_t half = 0; half < 2; half++) {
        const uint32_t passes = half ^ calls_first;
        *(passes ? &batch->ticks : &batch->work_ticks) = working_set_measure(
            call, batch->row, batch->calls, passes, (struct meter){.read = read_timer});
    }
}
