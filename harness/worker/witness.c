#include "harness/worker/witness.h"

#include "harness/worker/channel.h"
#include "harness/worker/threads.h"
#include "harness/worker/timer.h"

#define FOUR_TIMES(...) __VA_ARGS__ __VA_ARGS__ __VA_ARGS__ __VA_ARGS__
#define SIXTEEN_TIMES(...) FOUR_TIMES(FOUR_TIMES(__VA_ARGS__))
#define WITNESS __attribute__((noinline, aligned(64)))

/* Odd and of full width: some cores multiply small numbers faster. */
static const unsigned long wide_factor = (unsigned long)0x9e3779b97f4a7c15U;

/* Each multiply waits for the last, so the time follows the core's clock and not its sibling. */
WITNESS long witness_multiply_chain(const struct call *unused, uint32_t passes)
{
    (void)unused;
    unsigned long product = wide_factor;
    for (; passes; passes--) {
        SIXTEEN_TIMES(ARCH_MULTIPLY(product, wide_factor);)
    }
    return (long)product;
}

/* One cycle more per link. The addend is a register, since some cores fold immediates away. */
static WITNESS long multiply_add_chain(const struct call *unused, uint32_t passes)
{
    (void)unused;
    unsigned long product = wide_factor;
    for (; passes; passes--) {
        SIXTEEN_TIMES(ARCH_MULTIPLY(product, wide_factor); ARCH_ADD(product, wide_factor);)
    }
    return (long)product;
}

/* No-ops go as fast as the core can dispatch, so they lose every slot that a sibling takes. */
WITNESS long witness_no_op_stream(const struct call *unused, uint32_t passes)
{
    (void)unused;
    for (; passes; passes--)
        __asm__ volatile(".rept 255\n" ARCH_NO_OP "\n.endr");
    return 0;
}

/*
 * One pass's slow chain overlaps the next one's only as far as the reorder window reaches. Most
 * cores halve that window whenever the sibling is awake, even if it is stalled and takes no slots.
 */
static WITNESS long window_filler(const struct call *unused, uint32_t passes)
{
    (void)unused;
    for (; passes; passes--) {
        unsigned long product = wide_factor;
        SIXTEEN_TIMES(ARCH_MULTIPLY(product, wide_factor);)
        FOUR_TIMES(ARCH_MULTIPLY(product, wide_factor); ARCH_MULTIPLY(product, wide_factor);)
        __asm__ volatile(".rept 250\n" ARCH_NO_OP "\n.endr");
    }
    return 0;
}

static WITNESS void do_nothing(void)
{
    __asm__ volatile("");
}

/*
 * A sibling that sets IBRS or STIBP can switch off the whole core's prediction of indirect calls,
 * even while it sleeps. Every call into libc or the vDSO is one, and then costs 30 cycles more.
 */
static WITNESS long indirect_calls(const struct call *unused, uint32_t passes)
{
    (void)unused;
    void (*volatile target)(void) = do_nothing;
    for (; passes; passes--)
        target();
    return 0;
}

static uint32_t time_witness(enum timer_kind timer, timed_loop loop, uint32_t passes)
{
    const struct call call = {.loop = loop};
    long ignored;
    return timer_saturate(timer_time_loop(timer, &call, passes, &ignored));
}

/*
 * A system call evicts a long loop from the micro-op cache, which takes many passes to refill. On a
 * free Ice Lake core the width then reads 2% to 16% high, by the row. After 32 passes it is up to
 * 6% high, and after 128 under 1%.
 */
static uint32_t time_warm_witness(enum timer_kind timer, timed_loop loop, uint32_t passes)
{
    time_witness(timer, loop, passes / 2);
    return time_witness(timer, loop, passes);
}

struct wire_witness witness_read(enum timer_kind timer, uint32_t passes)
{
    struct wire_witness seen;
    seen.width = time_warm_witness(timer, witness_no_op_stream, passes);
    seen.clock = time_witness(timer, witness_multiply_chain, passes);
    seen.empty = time_witness(timer, witness_multiply_chain, 0);
    seen.window = time_warm_witness(timer, window_filler, passes / WINDOW_PASS_DIVISOR);
    seen.branch = time_witness(timer, indirect_calls, passes);
    return seen;
}

void witness_describe(struct wire_description *description)
{
    enum { TRIALS = 21, SHORTEST = 256, LONGEST = 1 << 16, TIMER_MULTIPLE = 300 };
    const enum timer_kind timer = description->timer;
    const double wanted =
        TIMER_MULTIPLE * (description->timer_cost_ticks + description->timer_step_ticks);
    uint32_t passes = SHORTEST;
    while (passes < LONGEST && time_witness(timer, witness_multiply_chain, passes) < wanted)
        passes *= 2;
    uint64_t ticks[TRIALS];
    for (size_t i = 0; i < TRIALS; i++)
        ticks[i] = time_witness(timer, witness_multiply_chain, passes);
    description->multiply_ticks =
        (double)worker_median(ticks, TRIALS) / passes / MULTIPLIES_PER_PASS;
}

/*
 * A multiply is not three cycles everywhere. The extra time of a chain with one addition per link
 * is one cycle, and a busy sibling moves it less than it does a chain of bare additions.
 */
static double measure_multiply(enum timer_kind timer, uint32_t passes)
{
    enum { TRIALS = 101, SCALE = 1000 };
    uint64_t ratios[TRIALS];
    for (size_t i = 0; i < TRIALS; i++) {
        const uint64_t ticks = time_witness(timer, witness_multiply_chain, passes);
        const uint64_t longer = time_witness(timer, multiply_add_chain, passes);
        ratios[i] = longer > ticks ? SCALE * ticks / (longer - ticks) : 0;
    }
    return (double)worker_median(ratios, TRIALS) / SCALE;
}

/*
 * Repeats until the figure is a whole number of cycles. A sibling that starts or stops spoils about
 * one attempt in a hundred, and the run would then have no cycles at all.
 */
void witness_multiply_job(void)
{
    enum { ATTEMPTS = 16, TRIAL_IN_WITNESSES = 6 };
    double cycles = 0;
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
        cycles = measure_multiply(plan.head.timer, TRIAL_IN_WITNESSES * plan.head.witness_passes);
        if ((int)(10 * cycles + 0.5) % 10 == 0)
            break;
    }
    thread_require_cpu(*plan.cpus);
    channel_reply(REPLY_DATA, NO_ROW, &cycles, sizeof cycles);
}
