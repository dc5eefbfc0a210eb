/* Whether a clock agrees between CPUs, to within the time that a cache line takes to travel. */
#include <math.h>
#include <stdlib.h>

#include "workloads/arch/arch.h"
#include "workloads/arch/counter.h"
#include "workloads/check/invoke.h"
#include "workloads/exchange.h"
#include "workloads/registry.h"

static struct call raw_clock;

static uint64_t raw_ns(void)
{
    const long result = invoke_loop(&raw_clock);
    if (result != 0)
        check_skip("the system call, which times the check, returned %s", invoke_text(result));
    return (uint64_t)raw_clock.of->workload->reading(&raw_clock, result);
}

static double tick_ns(void)
{
    enum { RATE_SPAN_NS = 5000000 };
    const double hz = counter_hz(raw_ns, RATE_SPAN_NS);
    if (!(hz > 0))
        check_skip("the counter's rate cannot be told");
    return 1e9 / hz;
}

/* Gives the number of pairs in the text, or 0 unless it is all pairs. `exchanges` may be NULL. */
static size_t parse_pairs(const char *text, struct exchange *exchanges)
{
    size_t count = 0;
    for (char *end; *text; text = end + (*end == ','), count++) {
        const uint32_t cpu = (uint32_t)strtoul(text, &end, 10);
        if (*end != ':')
            return 0;
        const uint32_t other_cpu = (uint32_t)strtoul(end + 1, &end, 10);
        if (cpu == other_cpu || (*end && *end != ','))
            return 0;
        if (exchanges)
            exchanges[count] = (struct exchange){.cpu = cpu, .other_cpu = other_cpu};
    }
    return count;
}

/* The driver's; where it could not choose, the first allowed CPU with each other one. */
static struct exchange *choose_pairs(size_t *count)
{
    const char *text = getenv(CHECK_PAIRS_VARIABLE) ?: "";
    const size_t cpu_count = check_require_cpus(2), given = parse_pairs(text, NULL);
    *count = given ?: cpu_count - 1;
    struct exchange *exchanges = check_shared_memory(*count * sizeof *exchanges);
    if (given)
        parse_pairs(text, exchanges);
    for (unsigned i = 0; !given && i < *count; i++)
        exchanges[i] = (struct exchange){.cpu = check_cpu_at(0), .other_cpu = check_cpu_at(i + 1)};
    return exchanges;
}

static void judge(const struct exchange *exchanges, size_t count)
{
    const struct agreement all = agreement_of(exchanges, count, NAN);
    const struct exchange *worst = all.worst;
    if (worst && worst->there_ns + worst->back_ns < -2 * all.step_ns)
        check_fail("readings went back between CPUs %u and %u by up to %.0f ns, which no steady "
                   "offset explains",
                   (unsigned)worst->cpu, (unsigned)worst->other_cpu, agreement_slip_ns(worst));
    if (worst) {
        const double slip_ns = agreement_slip_ns(worst);
        const bool other_trails = worst->there_ns == -slip_ns;
        check_fail("CPU %u is behind CPU %u: its readings went back by up to %.0f ns; %llu of %llu "
                   "readings went back",
                   (unsigned)(other_trails ? worst->other_cpu : worst->cpu),
                   (unsigned)(other_trails ? worst->cpu : worst->other_cpu), slip_ns,
                   (unsigned long long)all.backwards, (unsigned long long)all.readings);
    }
    if (agreement_gap(&all))
        check_skip("%s", agreement_gap(&all));
    size_t sparse = 0;
    for (size_t i = 0; i < count; i++)
        sparse += exchanges[i].readings < EXCHANGE_ENOUGH_READINGS;
    if (sparse)
        check_skip("some CPUs hardly ran at one time, which leaves a bound of %.0f ns; such pairs: "
                   "%zu of %zu",
                   all.most_ns, sparse, count);
    check_remark("each pair of CPUs agrees within %.0f ns; pairs: %zu", all.most_ns, count);
}

static void run_skew(const struct check_subject *subject)
{
    const struct call *call = &subject->call;
    size_t count;
    struct exchange *exchanges = choose_pairs(&count);
    subject->require_real_cpus();
    raw_clock = invoke_bind(registry_find("clock-gettime-monotonic-raw"),
                            ARCH_HAS_INLINE_SYSCALL ? PATH_INLINE : PATH_SYSCALL);
    const struct exchange_plan plan = {call->of, call->path,
                                       call->of->traits.flags & TRAIT_COUNTER ? tick_ns() : 1,
                                       1e9 * subject->seconds, raw_ns};
    const struct obstacle obstacle = exchange_run(&plan, exchanges, count);
    if (obstacle.code == REASON_WORKER_FAULT)
        check_fail("%s", obstacle.text);
    if (obstacle.text)
        check_skip("%s", obstacle.text);
    judge(exchanges, count);
}

const struct check check_skew = {"skew", PATHS_LIBC | PATHS_VDSO, CHECK_TIMED, .run = run_skew,
                                 .traits = TRAIT_PRECISE_TIME | TRAIT_HEADLINE};
const struct check check_counter_skew = {"skew", PATHS_INLINE, CHECK_TIMED, .run = run_skew,
                                         .traits = TRAIT_COUNTER | TRAIT_HEADLINE};
