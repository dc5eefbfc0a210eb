/* An ordered counter that is $SKEW_NS ahead on every CPU but $SKEW_BASE_CPU. */
#include <sched.h>
#include <stdlib.h>

#include "workloads/arch/arch.h"
#include "workloads/arch/counter.h"
#include "workloads/check/check.h"

static int64_t skew_ticks, base_cpu;

static uint64_t raw_ns(void)
{
    struct timespec now = {0};
    clock_gettime(CLOCK_MONOTONIC_RAW, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

static __attribute__((constructor)) void plant_skew(void)
{
    enum { RATE_SPAN_NS = 1000000 };
    const double skew_s = strtod(getenv("SKEW_NS") ?: "0", NULL) / 1e9;
    skew_ticks = (int64_t)(skew_s * counter_hz(raw_ns, RATE_SPAN_NS));
    base_cpu = strtol(getenv("SKEW_BASE_CPU") ?: "0", NULL, 10);
}

static long read_skewed(void *output)
{
    const int64_t ahead = sched_getcpu() == base_cpu ? 0 : skew_ticks;
    *(int64_t *)output = (int64_t)arch_counter() + ahead;
    return 0;
}

TIMED_LOOP(skewed_loop, read_skewed(output))

static int64_t ticks_read(const struct call *call, long result)
{
    (void)result;
    return *(const int64_t *)call->output;
}

static const struct check_spec checks = {.checks = CHECK_LIST(&check_counter_skew)};
static const struct workload workload = {
    .loops = {[PATH_INLINE] = skewed_loop}, .reading = ticks_read, .checks = &checks};

static const struct workload_case cases[] = {
    {"skewed-counter", &workload, 0, {SUITE_CLOCKS, .flags = TRAIT_COUNTER | TRAIT_HEADLINE}},
    {0},
};

const struct family skewed_family = {WORKLOAD_VERSION, .cases = cases};
