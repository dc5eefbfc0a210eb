/* Samples to summary: against values from SciPy, and on seeded runs whose truth is known. */
#include "tests/unit.h"

#include "results/meta.h"
#include "results/stats/jackknife.h"
#include "results/summary.h"
#include "util/memory.h"
#include "util/random.h"

enum { WORKERS = 200, ROUNDS = 8, CALLS = 500, WORKER_US = 25000 };
#define CYCLES 90.0
#define CYCLE_NS 0.4

/* The machine that a run meets. Zeroed, it is quiet and steady. */
struct machine {
    double drift;         /* of the clock, as a share, over the run */
    double sibling_share; /* of the workers, in stretches */
    double sibling_clock; /* how much longer a cycle is beside a sibling */
    bool steady_sibling;
    double unpredicted_share;
    double memory;  /* how much of a worker's deviation the next one inherits */
    double stalls;  /* the share of batches that take eleven times as long */
    bool preempted; /* whether the scheduler owns up to them */
    bool flickers;  /* the sibling misses the two witnesses of every eighth batch */
    double added;   /* cycles in a second row, under seccomp-args */
};

static uint64_t seed = 1;

static double uniform(void)
{
    return (double)(random_next(&seed) >> 11) / (double)(1ULL << 53);
}

static double normal(void)
{
    const double radius = sqrt(-2 * log(1 - uniform()));
    return radius * cos(2 * M_PI * uniform());
}

struct core {
    double cycle_ns, layout;
    bool sibling, unpredicted;
};

static struct witness witness_of(const struct core *core, const struct machine *machine)
{
    const double crowding = core->sibling ? 1.7 + !machine->steady_sibling * 0.15 * normal() : 1;
    const double ns = core->cycle_ns * (1 + 0.001 * normal());
    return (struct witness){ns, 64 * ns * crowding, 93 * ns * crowding,
                            (core->unpredicted ? 36 : 5) * ns};
}

static void add_worker(struct result *result, const struct machine *machine, struct core core,
                       uint32_t row, uint32_t index)
{
    const double cycles = (CYCLES + row * machine->added + core.unpredicted * 400) *
                          (core.sibling ? 1.5 : 1) * (1 + core.layout);
    for (uint32_t round = 0; round < ROUNDS; round++) {
        const bool stalled = uniform() < machine->stalls;
        struct core seen = core;
        seen.sibling &= !(machine->flickers && round == ROUNDS / 2);
        struct sample sample = {.row = row,
                                .process = 2 * index + row,
                                .calls = CALLS,
                                .preempted = stalled && machine->preempted,
                                .start_us = index * WORKER_US + round * 30};
        sample.elapsed_ns =
            cycles * core.cycle_ns * CALLS * (1 + 0.002 * normal()) * (stalled ? 11 : 1);
        sample.before = witness_of(&seen, machine);
        sample.after = witness_of(&seen, machine);
        *APPEND(result->samples, result->sample_count) = sample;
    }
}

static struct result run_in(struct machine machine)
{
    struct result result = {0};
    meta_set(&result, "method", "adaptive");
    meta_set(&result, "cycles.source", "witness");
    if (machine.steady_sibling)
        meta_set(&result, "cycles.free_width_limit", "72");
    struct key key = key_usual("clock-gettime-monotonic", "libc");
    result_add_row(&result, &key)->entry = ENTRY_USER;
    key.on[AXIS_CONDITION] = (char *)"seccomp-args";
    if (machine.added > 0)
        result_add_row(&result, &key)->entry = ENTRY_USER;
    struct core core = {.layout = 0.01 * normal()};
    for (uint32_t index = 0; index < WORKERS; index++) {
        const double innovation = sqrt(1 - machine.memory * machine.memory) * 0.01 * normal();
        core.layout = machine.memory * core.layout + innovation;
        core.cycle_ns = CYCLE_NS * (1 + machine.drift * ((double)index / WORKERS - 0.5));
        core.sibling = index % 20 < 20 * machine.sibling_share;
        core.cycle_ns *= 1 + core.sibling * machine.sibling_clock;
        core.unpredicted = index % 20 < 20 * machine.unpredicted_share;
        for (uint32_t row = 0; row < result.row_count; row++)
            add_worker(&result, &machine, core, row, index);
    }
    summary_fill(&result);
    return result;
}

/* Of the run's last row; it owns nothing. */
static struct row measure(struct machine machine)
{
    struct result result = run_in(machine);
    const struct row *last = &result.rows[result.row_count - 1];
    const struct row row = {.quality = last->quality, .figures = last->figures};
    result_free(&result);
    return row;
}

static bool holds(struct estimate estimate, double truth)
{
    return estimate.lo <= truth && truth <= estimate.hi;
}

static void estimators_match_scipy(void **state)
{
    (void)state;
    static const double values[] = {101.2, 99.1, 100.4, 98.7,  250,   100.9, 99.8,
                                    100.1, 97.5, 102.3, 100.6, 99.4,  101.7, 98.2,
                                    100.0, 99.9, 60,    100.3, 101.1, 99.0};
    struct observation observations[G_N_ELEMENTS(values)];
    for (uint32_t i = 0; i < G_N_ELEMENTS(values); i++)
        observations[i] = (struct observation){values[i], i / 2};
    const struct jackknife trimmed = jackknife_trimmed_mean(observations, G_N_ELEMENTS(values));
    assert_within(trimmed.whole, 100.05, 1e-9);
    assert_within(jackknife_estimate(&trimmed, 0).hi - 100.05, 0.4508735172, 1e-8);
    assert_within(jackknife_estimate(&trimmed, 0.3).dof, 95, 0);
    assert_within(jackknife_estimate(&trimmed, 0.3).hi - 100.05, 0.7150349398, 1e-8);
    const struct jackknife plain = jackknife_mean(observations, G_N_ELEMENTS(values));
    assert_within(plain.whole, 105.51, 1e-9);
    assert_within(jackknife_estimate(&plain, 0).hi - 105.51, 18.1339314964, 1e-8);
    assert_within(jackknife_estimate(&plain, 0.3).hi - 105.51, 18.1466259527, 1e-8);
    const struct jackknife lone = jackknife_mean(observations, 2);
    assert_false(!isnan(jackknife_estimate(&lone, 0).hi));
}

static void a_drifting_clock_widens_ns_and_leaves_cycles(void **state)
{
    (void)state;
    const struct figures of = measure((struct machine){.drift = 0.12}).figures;
    assert_within(of.cycles.value, CYCLES, 0.003);
    assert_within(of.cycles.hi, of.cycles.value, 0.005);
    assert_true(of.ns.hi > 1.05 * of.ns.value);
}

static void a_sibling_is_left_out_even_when_it_is_the_rule(void **state)
{
    (void)state;
    const struct row row = measure((struct machine){.sibling_share = 0.8});
    assert_int_equal(row.quality, QUALITY_QUIET);
    assert_within(row.figures.cycles.value, CYCLES, 0.006);
    assert_within(row.figures.ns_all, 1.5 * CYCLES * CYCLE_NS, 0.01);
    assert_within(row.figures.quiet_share, 0.2, 0.02);
    assert_within(row.figures.width_floor, 64, 0.005);
}

static void a_clock_that_only_a_sibling_lowers_widens_no_interval(void **state)
{
    (void)state;
    const struct figures of =
        measure((struct machine){.sibling_share = 0.5, .sibling_clock = 0.3}).figures;
    assert_within(of.ns.hi, of.ns.value, 0.01);
}

static void a_sibling_that_slips_between_two_witnesses_is_seen_by_the_next(void **state)
{
    (void)state;
    const struct row row = measure((struct machine){.sibling_share = 0.7, .flickers = true});
    assert_within(row.figures.cycles.value, CYCLES, 0.006);
}

static void lost_branch_prediction_is_neither_cost_nor_stall(void **state)
{
    (void)state;
    const struct figures of = measure((struct machine){.unpredicted_share = 0.4}).figures;
    assert_within(of.cycles.value, CYCLES, 0.005);
    assert_within(of.cycles_mean.value, CYCLES, 0.005);
    assert_true(of.stall_pct.value == 0);
}

static void a_core_that_is_never_free_is_noisy(void **state)
{
    (void)state;
    const struct row row = measure((struct machine){.sibling_share = 1});
    assert_int_equal(row.quality, QUALITY_NOISY);
    assert_within(row.figures.ns.value, 1.5 * CYCLES * CYCLE_NS, 0.01);
    assert_int_equal(measure((struct machine){.sibling_share = 1, .steady_sibling = true}).quality,
                     QUALITY_NOISY);
    assert_int_equal(
        measure((struct machine){.sibling_share = 0.9, .steady_sibling = true}).quality,
        QUALITY_QUIET);
}

static void a_gate_that_picks_the_dearer_batches_is_not_believed(void **state)
{
    (void)state;
    struct result result = run_in((struct machine){.sibling_share = 0.8});
    for (size_t i = 0; i < result.sample_count; i++)
        if (result.samples[i].process / 2 % 20 >= 16)
            result.samples[i].elapsed_ns *= 1.8;
    summary_fill(&result);
    assert_int_equal(result.rows->quality, QUALITY_NOISY);
    result_free(&result);
}

static void a_sibling_counts_only_for_threads_that_share_cores(void **state)
{
    (void)state;
    struct result result = run_in((struct machine){.sibling_share = 0.9});
    result.rows->key = key_with_threads(result.rows->key, 2);
    meta_set(&result, "cpu.shared_from_threads", "3");
    summary_fill(&result);
    assert_within(result.rows->figures.cycles.value, CYCLES, 0.01);
    result.rows->key = key_with_threads(result.rows->key, 3);
    summary_fill(&result);
    assert_int_equal(result.rows->quality, QUALITY_QUIET);
    assert_within(result.rows->figures.cycles.value, 1.5 * CYCLES, 0.01);
    result_free(&result);
}

static void stalls_show_in_the_mean_alone_unless_the_scheduler_made_them(void **state)
{
    (void)state;
    const struct figures stalled = measure((struct machine){.stalls = 0.05}).figures;
    assert_within(stalled.cycles.value, CYCLES, 0.004);
    assert_within(stalled.cycles_mean.value, 1.5 * CYCLES, 0.1);
    assert_within(stalled.stall_pct.value, 50, 0.3);
    const struct figures preempted =
        measure((struct machine){.stalls = 0.05, .preempted = true}).figures;
    assert_within(preempted.cycles_mean.value, CYCLES, 0.004);
    assert_true(preempted.stall_pct.value == 0);
}

static void intervals_hold_when_neighbours_in_time_are_alike(void **state)
{
    (void)state;
    int held = 0;
    for (int run = 0; run < 300; run++)
        held += holds(measure((struct machine){.memory = 0.9}).figures.cycles, CYCLES);
    assert_in_range(held, 270, 298);
}

static void what_a_condition_shares_with_plain_cancels(void **state)
{
    (void)state;
    const struct figures of = measure((struct machine){.memory = 0.95, .added = 9}).figures;
    assert_true(holds(of.added.pct, 10));
    assert_within(of.added.cycles.value, 9, 0.02);
    assert_true(of.added.cycles.hi - of.added.cycles.lo < (of.cycles.hi - of.cycles.lo) / 3);
}

static void rows_pair_along_any_axis(void **state)
{
    (void)state;
    struct result result = run_in((struct machine){.memory = 0.95, .added = 9});
    const struct added by_condition = result.rows[1].figures.added;
    result.rows[1].key = key_with(result.rows[0].key, AXIS_WORKER, "musl");
    summary_fill(&result);
    assert_true(isnan(result.rows[1].figures.added.ns.value));
    summary_fill_along(&result, AXIS_WORKER, "native");
    assert_memory_equal(&result.rows[1].figures.added, &by_condition, sizeof by_condition);
    assert_true(isnan(result.rows[0].figures.added.ns.value));
    summary_fill_along(&result, AXIS_WORKER, "musl");
    assert_within(result.rows[0].figures.added.cycles.value, -9, 0.02);
    result_free(&result);
}

static void latency_quantiles_are_nearest_ranks(void **state)
{
    (void)state;
    static const struct latency calls[] = {{0, 0, 490, 30}, {0, 0, 1, 9000}, {0, 0, 400, 20},
                                           {0, 1, 3, 700},  {0, 0, 9, 80},   {0, 0, 100, 20}};
    struct result result = run_in((struct machine){0});
    for (size_t i = 0; i < G_N_ELEMENTS(calls); i++)
        *APPEND(result.latencies, result.latency_count) = calls[i];
    summary_fill(&result);
    const struct figures *of = &result.rows->figures;
    assert_true(of->latency_p50 == 20 && of->latency_p90 == 30 && of->latency_p99 == 30);
    assert_true(of->latency_p999 == 80 && of->latency_max == 9000);
    assert_true(of->latency_calls == 1000 && of->first_call_ns == 700);
    result_free(&result);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(estimators_match_scipy),
        cmocka_unit_test(a_drifting_clock_widens_ns_and_leaves_cycles),
        cmocka_unit_test(a_sibling_is_left_out_even_when_it_is_the_rule),
        cmocka_unit_test(a_clock_that_only_a_sibling_lowers_widens_no_interval),
        cmocka_unit_test(a_sibling_that_slips_between_two_witnesses_is_seen_by_the_next),
        cmocka_unit_test(lost_branch_prediction_is_neither_cost_nor_stall),
        cmocka_unit_test(a_core_that_is_never_free_is_noisy),
        cmocka_unit_test(a_gate_that_picks_the_dearer_batches_is_not_believed),
        cmocka_unit_test(a_sibling_counts_only_for_threads_that_share_cores),
        cmocka_unit_test(stalls_show_in_the_mean_alone_unless_the_scheduler_made_them),
        cmocka_unit_test(intervals_hold_when_neighbours_in_time_are_alike),
        cmocka_unit_test(what_a_condition_shares_with_plain_cancels),
        cmocka_unit_test(rows_pair_along_any_axis),
        cmocka_unit_test(latency_quantiles_are_nearest_ranks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
