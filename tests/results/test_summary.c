/* Samples to summary: against values from SciPy, and on simulated runs whose truth is known. */
#include "tests/unit.h"

#include "results/meta.h"
#include "results/stats/dataset.h"
#include "results/stats/jackknife.h"
#include "results/stats/needs.h"
#include "results/summary.h"
#include "tests/support/simulated.h"
#include "tests/support/synthetic.h"
#include "util/memory.h"

#define SIMULATE(...) simulate((struct simulation){__VA_ARGS__})

static uint64_t seed;
static struct result run;

static int start(void **state)
{
    (void)state;
    seed = 1;
    return 0;
}

static int finish(void **state)
{
    (void)state;
    result_free(&run);
    return 0;
}

/* The rows hold until the next simulation. */
static const struct row *simulate(struct simulation simulation)
{
    result_free(&run);
    run = simulated_run(simulation, &seed);
    return run.rows;
}

static bool holds(struct estimate estimate, double truth)
{
    return estimate.lo <= truth && truth <= estimate.hi;
}

static double half_width(struct estimate estimate)
{
    return (estimate.hi - estimate.value) / estimate.value;
}

/* That every row is quiet, and that its typical cost and its mean are those of a free core. */
static void assert_undisturbed(const struct row *rows)
{
    for (size_t i = 0; i < SIMULATED_ROWS; i++) {
        const double tolerance = i == TINY_CALL ? 0.02 : 0.003;
        assert_int_equal(rows[i].quality, QUALITY_QUIET);
        assert_within(rows[i].figures.cycles.value, simulated_cycles[i], tolerance);
        assert_within(rows[i].figures.cycles_mean.value, simulated_cycles[i], 2 * tolerance);
    }
}

static unsigned needs(enum simulated_row row, double precision)
{
    return needs_of(&run.dataset->series[row], precision);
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

static void a_free_core_gives_the_truth_and_needs_no_more(void **state)
{
    (void)state;
    const struct row *rows = SIMULATE(0);
    assert_undisturbed(rows);
    for (size_t i = 0; i < SIMULATED_ROWS; i++) {
        assert_within(rows[i].figures.ns_wall, simulated_cycles[i] * SIMULATED_CYCLE_NS, 0.01);
        assert_true(rows[i].figures.workers == 100 && rows[i].figures.quiet_share == 1);
        assert_int_equal(needs(i, 0), 0);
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

static void a_sibling_is_left_out_even_when_it_is_the_rule(void **state)
{
    (void)state;
    for (enum sibling_kind kind = SIBLING_VARIED; kind <= SIBLING_FLICKERING; kind++) {
        const struct row *rows = SIMULATE(.workers = 400, .sibling_share = 0.6, .sibling = kind);
        const struct figures *of = &rows[PRECISE_CLOCK].figures;
        assert_within(of->ns_wall, 1.09 * of->ns.value, 0.01);
        assert_within(of->width_floor, 37, 0.01);
        if (kind == SIBLING_FLICKERING)
            assert_within(of->cycles.value, simulated_cycles[PRECISE_CLOCK], 0.01);
        else
            assert_undisturbed(rows);
    }
}

static void a_core_that_is_never_free_gives_an_upper_bound(void **state)
{
    (void)state;
    const struct simulation never[] = {
        {.sibling_share = 1},
        {.sibling_share = 1, .sibling = SIBLING_STEADY, .guest = true},
        {.sibling_share = 0.8, .sibling = SIBLING_UNSEEN},
        {.workers = 20, .sibling_share = 0.9}};
    for (size_t i = 0; i < G_N_ELEMENTS(never); i++) {
        const struct row *row = simulate(never[i]);
        assert_int_equal(row->quality, QUALITY_NOISY);
        assert_true(holds(row->figures.ns, simulated_cycles[SYSTEM_CALL] * SIMULATED_CYCLE_NS));
        assert_true(needs(SYSTEM_CALL, 0) & NEED_WORKERS);
    }
}

static void a_sibling_counts_only_for_threads_that_share_cores(void **state)
{
    (void)state;
    SIMULATE(.sibling_share = 0.95);
    assert_within(run.rows->figures.cycles.value, simulated_cycles[SYSTEM_CALL], 0.01);
    run.dataset->groups->gate.sibling_wanted = true;
    summary_fill(&run);
    assert_int_equal(run.rows->quality, QUALITY_QUIET);
    assert_within(run.rows->figures.cycles.value, 1.15 * simulated_cycles[SYSTEM_CALL], 0.01);
}

static void another_task_shows_in_the_wall_time_alone(void **state)
{
    (void)state;
    const struct row *rows = SIMULATE(.workers = 400, .rival_share = 0.5);
    assert_within(rows[SYSTEM_CALL].figures.cycles_mean.value, simulated_cycles[SYSTEM_CALL],
                  0.003);
    assert_within(rows->figures.taken_share, 1.0 / 3, 0.1);
    assert_within(rows->figures.ns_wall, 1.5 * rows->figures.ns.value, 0.05);
    assert_int_equal(SIMULATE(.rival_share = 1)[CPU_TIME_CLOCK].quality, QUALITY_NOISY);
}

static void steal_that_cpu_time_hides_is_no_stall(void **state)
{
    (void)state;
    const struct row *rows = SIMULATE(.workers = 1200, .stolen_share = 0.05);
    assert_undisturbed(rows);
    assert_within(rows->figures.gap_share, 0.05, 0.5);
    assert_within(rows->figures.ns_wall, 1.05 * rows->figures.ns.value, 0.03);
}

static void a_stall_in_5000_calls_shows_in_the_mean_whatever_the_calls_cost(void **state)
{
    (void)state;
    const struct simulation stalling[] = {
        {.stall_share = 0.1},
        {.stall_share = 0.1, .sibling_share = 0.5, .workers = 200},
        {.stall_share = 0.1, .stall_period = 3000, .workers = 1200},
        {.stall_share = 0.1, .random_stalls = true, .workers = 2400}};
    for (size_t i = 0; i < G_N_ELEMENTS(stalling); i++) {
        const struct row *rows = simulate(stalling[i]);
        assert_within(rows[SYSTEM_CALL].figures.cycles.value, simulated_cycles[SYSTEM_CALL], 0.003);
        for (size_t row = 0; row < SIMULATED_ROWS; row++)
            assert_within(rows[row].figures.cycles_mean.value, 1.1 * simulated_cycles[row], 0.025);
    }
}

static void a_dear_minority_of_workers_shows_in_the_mean_and_asks_for_more(void **state)
{
    (void)state;
    const struct figures *of = &SIMULATE(.dear_share = 0.1)->figures;
    assert_true(holds(of->cycles_mean, 1.1 * simulated_cycles[SYSTEM_CALL]));
    assert_true(needs(SYSTEM_CALL, 0) & NEED_WORKERS);
    of = &SIMULATE(.dear_share = 0.1, .workers = 6000)->figures;
    assert_within(of->cycles.value, simulated_cycles[SYSTEM_CALL], 0.003);
    assert_within(of->cycles_mean.value, 1.1 * simulated_cycles[SYSTEM_CALL], 0.01);
    assert_int_equal(needs(SYSTEM_CALL, 0), 0);
}

static void a_run_needs_workers_long_visits_and_the_precision_asked_for(void **state)
{
    (void)state;
    SIMULATE(.workers = 30);
    assert_int_equal(needs(SYSTEM_CALL, 0), NEED_WORKERS | NEED_LONG_VISITS);
    assert_int_equal(needs(TINY_CALL, 0), 0);
    SIMULATE(.stall_share = 0.1, .workers = 70);
    assert_int_equal(needs(SYSTEM_CALL, 0), NEED_LONG_VISITS);
    SIMULATE(.thread_shift = 0.05);
    assert_int_equal(needs(SYSTEM_CALL, 0), NEED_WORKERS);
    assert_int_equal(needs(SYSTEM_CALL, 0.1), 0);
    SIMULATE(0);
    assert_int_equal(needs(TINY_CALL, 0.003), NEED_WORKERS);
}

static void intervals_hold_from_run_to_run(void **state)
{
    (void)state;
    enum { RUNS = 300 };
    int held[SIMULATED_ROWS][UNIT_COUNT] = {{0}};
    for (int i = 0; i < RUNS; i++) {
        const struct row *rows = SIMULATE(.guest = true, .thread_shift = 0.026, .drift = 0.01,
                                          .clock_offset = 0.01 * synthetic_normal(&seed));
        for (size_t row = 0; row < SIMULATED_ROWS; row++) {
            const double cycles = simulated_cycles[row];
            held[row][UNIT_CYCLES] += holds(rows[row].figures.cycles, cycles);
            held[row][UNIT_NS] += holds(rows[row].figures.ns, cycles * SIMULATED_CYCLE_NS);
        }
    }
    for (size_t row = 0; row < SIMULATED_ROWS; row++)
        for (enum unit unit = 0; unit < UNIT_COUNT; unit++)
            assert_in_range(held[row][unit], RUNS * 90 / 100, RUNS);
}

static void what_a_condition_shares_with_plain_cancels(void **state)
{
    (void)state;
    const struct figures *of =
        &SIMULATE(.thread_shift = 0.05, .added_cycles = 57)[SIMULATED_ROWS].figures;
    assert_within(of->added.cycles.value, 57, 0.02);
    assert_within(of->added.pct.value, 10, 0.03);
    assert_true(holds(of->added.ns, 57 * SIMULATED_CYCLE_NS));
    assert_true(of->added.cycles.error < of->cycles.error / 3);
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

#define TEST(name) cmocka_unit_test_setup_teardown(name, start, finish)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(estimators_match_scipy),
        TEST(a_free_core_gives_the_truth_and_needs_no_more),
        TEST(a_drifting_clock_widens_ns_and_leaves_cycles),
        TEST(a_sibling_is_left_out_even_when_it_is_the_rule),
        TEST(a_core_that_is_never_free_gives_an_upper_bound),
        TEST(a_sibling_counts_only_for_threads_that_share_cores),
        TEST(another_task_shows_in_the_wall_time_alone),
        TEST(steal_that_cpu_time_hides_is_no_stall),
        TEST(a_stall_in_5000_calls_shows_in_the_mean_whatever_the_calls_cost),
        TEST(a_dear_minority_of_workers_shows_in_the_mean_and_asks_for_more),
        TEST(a_run_needs_workers_long_visits_and_the_precision_asked_for),
        TEST(intervals_hold_from_run_to_run),
        TEST(what_a_condition_shares_with_plain_cancels),
        TEST(rows_pair_along_any_axis),
        TEST(quantiles_of_many_batches_come_from_a_bounded_few),
        TEST(latency_quantiles_are_nearest_ranks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
