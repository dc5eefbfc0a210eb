#include "harness/worker/witness.h"

#include "harness/worker/timer.h"

#define FOUR_TIMES(...) __VA_ARGS__ __VA_ARGS__ __VA_ARGS__ __VA_ARGS__
#define SIXTEEN_TIMES(...) FOUR_TIMES(FOUR_TIMES(__VA_ARGS__))
#define WITNESS __attribute__((noinline, aligned(64)))

/* Odd and of full width: some cores multiply small numbers faster. */
static const unsigned long wide_factor = (unsigned long)0x9e3779b97f4a7c15U;

/* Each multiply waits for the last, so a busy sibling hardly slows the chain: it shows the clock.
 */
WITNESS long multiply_chain(const struct call *unused, uint32_t passes)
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

#if __SIZEOF_POINTER__ == 8
#define MORE_CHAINS                                                                                \
    ARCH_ADD(e, e);                                                                                \
    ARCH_ADD(f, f);                                                                                \
    ARCH_ADD(g, g);                                                                                \
    ARCH_ADD(h, h);
#else
#define MORE_CHAINS                                                                                \
    ARCH_ADD(e, e);                                                                                \
    (void)f, (void)g, (void)h; /* i386 has no more registers */
#endif

/* Independent additions that want every unit of the core, and so yield to a busy sibling. */
WITNESS long parallel_additions(const struct call *unused, uint32_t passes)
{
    (void)unused;
    unsigned long a = 1, b = 2, c = 3, d = 4, e = 5, f = 6, g = 7, h = 8;
    for (passes *= WIDTH_PASSES_PER_PASS; passes; passes--) {
        SIXTEEN_TIMES(ARCH_ADD(a, a); ARCH_ADD(b, b); ARCH_ADD(c, c); ARCH_ADD(d, d); MORE_CHAINS)
    }
    return 0;
}

static WITNESS int copy_pair(const volatile long *from, volatile long *to)
{
    to[0] = from[0];
    to[1] = from[1];
    return 0;
}

/* Shaped like the cheapest vDSO calls: an indirect call, two loads and two stores. */
static WITNESS long tiny_calls(const struct call *unused, uint32_t passes)
{
    (void)unused;
    _Alignas(64) volatile long pairs[4] = {0};
    int (*function)(const volatile long *, volatile long *) = copy_pair;
    __asm__("" : "+r"(function));
    for (passes *= CALLS_PER_PASS; passes; passes--)
        function(pairs, pairs + 2);
    return 0;
}

static uint32_t time_witness(enum timer_kind timer, timed_loop loop, uint32_t passes)
{
    const struct call call = {.loop = loop};
    long ignored;
    return saturated(time_loop(timer, &call, passes, &ignored));
}

struct wire_witness read_witnesses(enum timer_kind timer, uint32_t passes)
{
    struct wire_witness seen;
    seen.width = time_witness(timer, parallel_additions, passes);
    seen.clock = time_witness(timer, multiply_chain, passes);
    seen.empty = time_witness(timer, multiply_chain, 0);
    seen.call = time_witness(timer, tiny_calls, passes);
    return seen;
}

/*
 * A multiply is not three cycles everywhere. The extra time of a chain with one addition per link
 * is one cycle, and unlike a chain of bare additions it holds beside a busy sibling.
 */
void describe_multiply(struct wire_description *description)
{
    enum { TRIALS = 101, SHORTEST = 256, LONGEST = 1 << 16, TIMER_MULTIPLE = 300, SCALE = 1000 };
    const enum timer_kind timer = description->timer;
    const double cost = description->timer_cost_ticks;
    const double wanted = TIMER_MULTIPLE * (cost + description->timer_step_ticks);
    uint32_t passes = SHORTEST;
    while (passes < LONGEST && time_witness(timer, multiply_chain, passes) < wanted)
        passes *= 2;
    uint64_t ticks[TRIALS], ratios[TRIALS];
    for (size_t i = 0; i < TRIALS; i++) {
        ticks[i] = time_witness(timer, multiply_chain, passes);
        const uint64_t longer = time_witness(timer, multiply_add_chain, passes);
        ratios[i] = longer > ticks[i] ? SCALE * ticks[i] / (longer - ticks[i]) : 0;
    }
    description->multiply_ticks = (double)median_of(ticks, TRIALS) / passes / MULTIPLIES_PER_PASS;
    description->multiply_cycles = (double)median_of(ratios, TRIALS) / SCALE;
}
