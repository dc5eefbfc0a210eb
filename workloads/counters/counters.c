/* The CPU's own counter, which the vDSO turns into time. */
#include "workloads/arch/arch.h"
#include "workloads/check/check.h"
#include "workloads/counters/access.h"

/* A program keeps what it reads, as clock_gettime does. */
static inline long keep(void *output, uint64_t ticks)
{
    *(volatile uint64_t *)output = ticks;
    return 0;
}

#if defined(__x86_64__) || defined(__i386__)
#include <cpuid.h>

enum { IS_X86 = true, IS_ARM64 = false };

#define READ(text, ...)                                                                            \
    ({                                                                                             \
        uint32_t low, high;                                                                        \
        __asm__ volatile(text : "=a"(low), "=d"(high) : : __VA_ARGS__);                            \
        (uint64_t) high << 32 | low;                                                               \
    })
#define READ_BARE() READ("rdtsc", "cc")
#define READ_WITH_CPU() READ("rdtscp", "ecx")
#define READ_ORDERED() READ("lfence; rdtsc", "memory")

static bool has_rdtscp(void)
{
    enum { FEATURE_RDTSCP = 27 };
    unsigned eax, ebx, ecx, edx;
    return __get_cpuid(0x80000001, &eax, &ebx, &ecx, &edx) && edx >> FEATURE_RDTSCP & 1;
}

#else
#ifdef __aarch64__
enum { IS_X86 = false, IS_ARM64 = true };

#define READ(text)                                                                                 \
    ({                                                                                             \
        uint64_t ticks;                                                                            \
        __asm__ volatile(text : "=r"(ticks) : : "memory");                                         \
        ticks;                                                                                     \
    })
#else
enum { IS_X86 = false, IS_ARM64 = false };

#define READ(text) 0
#endif
#define READ_BARE() READ("mrs %0, cntvct_el0")
#define READ_WITH_CPU() 0
#define READ_ORDERED() READ("isb; mrs %0, cntvct_el0")

static bool has_rdtscp(void)
{
    return false;
}
#endif

TIMED_LOOP(bare_loop, keep(output, READ_BARE()))
TIMED_LOOP(with_cpu_loop, keep(output, READ_WITH_CPU()))
TIMED_LOOP(ordered_loop, keep(output, READ_ORDERED()))

enum { NEEDS_X86, NEEDS_RDTSCP, NEEDS_ARM64 };

static struct obstacle require_instruction(struct call *call)
{
    if (call->argument == NEEDS_ARM64 ? !IS_ARM64 : !IS_X86)
        return (struct obstacle){REASON_NO_PATH, call->argument == NEEDS_ARM64
                                                     ? "only arm64 has this counter"
                                                     : "only x86 has this counter"};
    if (call->argument == NEEDS_RDTSCP && !has_rdtscp())
        return (struct obstacle){REASON_NOT_IN_KERNEL, "this CPU has no rdtscp"};
    if (access_to_counter() == ACCESS_FORBIDDEN)
        return (struct obstacle){REASON_CONDITION, ACCESS_FORBIDDEN_TEXT};
    return NO_OBSTACLE;
}

/* Any other trap shows only by its cost, which the driver judges. */
static enum crossing crossing_of_read(void)
{
    return access_to_counter() == ACCESS_ANSWERED ? CROSSING_FAULT : CROSSING_UNKNOWN;
}

static int64_t ticks_read(const struct call *call, long result)
{
    (void)result;
    return *(const int64_t *)call->output;
}

/* call_reset() leaves all bits set. */
static bool was_read(const struct call *call, long result)
{
    return ticks_read(call, result) != -1;
}

static const struct check_spec checks = {.checks =
                                             CHECK_LIST(&check_bare_result, &check_counter_skew)};

#define COUNTER(loop)                                                                              \
    {                                                                                              \
        .loops = {[PATH_INLINE] = (loop)}, .set_up = require_instruction, .is_right = was_read,    \
        .reading = ticks_read, .crossing_here = crossing_of_read, .checks = &checks                \
    }

static const struct workload bare = COUNTER(bare_loop);
static const struct workload with_cpu = COUNTER(with_cpu_loop);
static const struct workload ordered = COUNTER(ordered_loop);

enum { IN_ORDER = TRAIT_COUNTER | TRAIT_HEADLINE };

static const struct workload_case cases[] = {
    {"rdtsc", &bare, NEEDS_X86, {SUITE_CLOCKS, .flags = TRAIT_COUNTER}},
    {"rdtscp", &with_cpu, NEEDS_RDTSCP, {SUITE_CLOCKS, .flags = TRAIT_COUNTER}},
    {"rdtsc-ordered", &ordered, NEEDS_X86, {SUITE_CLOCKS, .flags = IN_ORDER}},
    {"cntvct", &bare, NEEDS_ARM64, {SUITE_CLOCKS, .flags = TRAIT_COUNTER}},
    {"cntvct-ordered", &ordered, NEEDS_ARM64, {SUITE_CLOCKS, .flags = IN_ORDER}},
    {0},
};

const struct family counters_family = {WORKLOAD_VERSION, .cases = cases};
