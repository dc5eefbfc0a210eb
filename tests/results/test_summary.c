/* Samples to summary: against values from SciPy, and on simulated runs whose truth is known. */
#include "tests/results/simulating.h"

#include "results/meta.h"
#include "results/stats/jackknife.h"
#include "results/stats/thinned.h"
#include "results/summary.h"
#include "util/memory.h"

static void estimators_match_scipy(void **state)
{
    (void)state;
    static const double values[] = {101.2, 99.1, 100.4, 98.7,  250,   100.9, 99.8,
                                    100.1, 97.5, 102.3, 100.6, 99.4,  101.7, 98.2,
                                    100.0, 99.9, 60,    100.3, 101.1, 99.0};
    struct observation observations[G_N_ELEMENTS(values)];
    for (uint32_t i = 0; i < G_N_ELEMENTS(values); i++)
        observations[i] = (struct observation){values[i], i / 2};
    const struct jackknife lone = jackknife_mean(observations, 2, 0);
    assert_true(isnan(jackknife_estimate(&lone, 10).hi));
    const struct jackknife trimmed = jackknife_mean(observations, G_N_ELEMENTS(values), 0.2);
    const struct estimate estimate = jackknife_estimate(&trimmed, 10);
    assert_within(estimate.value, 100.05, 1e-9);
    assert_within(estimate.hi - 100.05, 0.4508735172, 1e-8);
    assert_within(jackknife_estimate(&trimmed, 2.5).error, 2 * estimate.error, 1e-9);
    assert_within(estimate_widened(estimate, 0.3, INFINITY).dof, 95, 0);
    assert_within(estimate_widened(estimate, 0.3, INFINITY).hi - 100.05, 0.7150349398, 1e-8);
    assert_within(estimate_widened(estimate, 3, INFINITY).dof, 100, 0);
    const struct jackknife plain = jackknife_mean(observations, G_N_ELEMENTS(values), 0);
    assert_within(plain.whole, 105.51, 1e-9);
    assert_within(jackknife_estimate(&plain, 10).hi - 105.51, 18.1339314964, 1e-8);
}

static void a_free_core_gives_the_truth(void **state)
{
    (void)state;
    const struct row *rows = SIMULATE(0);
    assert_undisturbed(rows);
    for (size_t i = 0; i < SIMULATED_ROWS; i++) {
        assert_within(rows[i].figures.ns_wall, simulated_cycles[i] * SIMULATED_CYCLE_NS, 0.01);
        assert_true(rows[i].figures.workers >= 98 && rows[i].figures.quiet_share > 0.97);
    }
    assert_true(half_width(rows[SYSTEM_CALL].figures.ns) < 0.003);
}

static void a_drifting_clock_widens_ns_and_leaves_cycles(void **state)
{
    (void)state;
    const struct row *rows = SIMULATE(.drift = 0.12);
    assert_undisturbed(rows);
    assert_true(half_width(rows->figures.cycles) < 0.003 && half_width(rows->figures.ns) > 0.06);
}

static void a_burst_of_visits_on_one_host_thread_does_not_outweigh_the_run(void **state)
{
    (void)state;
    for (int i = 0; i < 8; i++) {
        const struct row *row = SIMULATE(.guest = true, .thread_shift = 0.03, .seconds = 60,
                                         .thread_stay_s = 0.7, .burst = 400);
        assert_within(row->figures.cycles.value, 570, 0.006);
    }
}

static void what_a_condition_shares_with_plain_cancels(void **state)
{
    (void)state;
    const struct figures *of = &SIMULATE(.guest = true, .thread_shift = 0.03, .thread_stay_s = 0.5,
                                         .added_cycles = 57)[SIMULATED_ROWS]
                                    .figures;
    assert_within(of->added.cycles.value, 57, 0.02);
    assert_within(of->added.pct.value, 10, 0.03);
    assert_true(holds(of->added.ns, 57 * SIMULATED_CYCLE_NS));
    assert_true(of->added.cycles.error < 0.6 && of->cycles.error > 3);
}

static void assert_adds_percent(enum simulated_row kind, double percent)
{
    const struct figures *plain = &run.rows[kind].figures;
    const struct added *added = &run.rows[SIMULATED_ROWS + kind].figures.added;
    assert_within(added->pct.value, percent, 0.03);
    assert_within(added->ns.value / plain->ns.value, added->pct.value / 100, 1e-9);
    assert_within(added->ns.lo / plain->ns.value, added->pct.lo / 100, 1e-9);
    assert_within(added->cycles.value / plain->cycles.value, added->pct.value / 100, 1e-9);
    assert_within(added->cycles.hi / plain->cycles.value, added->pct.hi / 100, 1e-9);
}

static void a_clock_speed_met_by_chance_adds_nothing(void **state)
{
    (void)state;
    SIMULATE(.added_cycles = 57, .added_cycle_length = -0.2);
    assert_adds_percent(SYSTEM_CALL, 10);
}

static void a_busy_sibling_and_a_device_are_priced_by_time(void **state)
{
    (void)state;
    SIMULATE(.added_cycles = 57, .added_cycle_length = 0.1, .condition = "ssbd+smt-busy");
    assert_adds_percent(SYSTEM_CALL, 21);
    SIMULATE(.added_cycles = 57, .added_cycle_length = 0.1);
    meta_set(&run, "clocksource.before", "hpet");
    summary_fill(&run);
    assert_adds_percent(SYSTEM_CALL, 10);
    assert_adds_percent(PRECISE_CLOCK, 110 * (1 + 57 / simulated_cycles[PRECISE_CLOCK]) - 100);
    SIMULATE(.added_cycles = 57, .added_cycle_length = 0.1);
    EACH_ROW (row, &run)
        row->traits.flags |= TRAIT_DEVICE;
    summary_fill(&run);
    assert_adds_percent(SYSTEM_CALL, 21);
}

static void rows_pair_along_any_axis(void **state)
{
    (void)state;
    SIMULATE(.added_cycles = 57);
    struct row *base = run.rows, *other = &run.rows[SIMULATED_ROWS];
    const struct added by_condition = other->figures.added;
    other->key = key_with(base->key, AXIS_WORKER, "musl");
    summary_fill(&run);
    assert_true(isnan(other->figures.added.ns.value));
    summary_fill_along(&run, AXIS_WORKER, "native");
    assert_memory_equal(&other->figures.added, &by_condition, sizeof by_condition);
    assert_true(isnan(base->figures.added.ns.value));
    summary_fill_along(&run, AXIS_WORKER, "musl");
    assert_within(base->figures.added.cycles.value, -57, 0.02);
}

static void quantiles_of_many_batches_come_from_a_bounded_few(void **state)
{
    (void)state;
    struct thinned thinned = {0};
    struct figures figures;
    for (int i = 1; i <= 1000000; i++)
        thinned_add(&thinned, i);
    thinned_describe(&thinned, &figures);
    assert_in_range(thinned.kept.count, 2048, 4096);
    assert_true(figures.batches == 1000000 && figures.ns_min == 1);
    assert_within(figures.ns_all, 500000, 0.001);
    assert_within(figures.ns_p95, 950000, 0.001);
    values_free(&thinned.kept);
}

static void latency_quantiles_are_nearest_ranks(void **state)
{
    (void)state;
    static const struct latency calls[] = {{0, 0, 490, 30}, {0, 0, 1, 9000}, {0, 0, 400, 20},
                                           {0, 1, 3, 700},  {0, 0, 9, 80},   {0, 0, 100, 20}};
    SIMULATE(0);
    for (size_t i = 0; i < G_N_ELEMENTS(calls); i++)
        *APPEND(run.latencies, run.latency_count) = calls[i];
    summary_fill(&run);
    const struct figures *of = &run.rows->figures;
    assert_true(of->latency_p50 == 20 && of->latency_p90 == 30 && of->latency_p99 == 30);
    assert_true(of->latency_p999 == 80 && of->latency_max == 9000);
    assert_true(of->latency_calls == 1000 && of->first_call_ns == 700);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(estimators_match_scipy),
        TEST(a_free_core_gives_the_truth),
        TEST(a_drifting_clock_widens_ns_and_leaves_cycles),
        TEST(a_burst_of_visits_on_one_host_thread_does_not_outweigh_the_run),
        TEST(what_a_condition_shares_with_plain_cancels),
        TEST(a_clock_speed_met_by_chance_adds_nothing),
        TEST(a_busy_sibling_and_a_device_are_priced_by_time),
        TEST(rows_pair_along_any_axis),
        TEST(quantiles_of_many_batches_come_from_a_bounded_few),
        TEST(latency_quantiles_are_nearest_ranks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
