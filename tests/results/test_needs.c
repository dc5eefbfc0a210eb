/* When a simulated run has enough, and what it asks for until then. */
#include "tests/results/simulating.h"

#include "results/stats/dataset.h"
#include "results/stats/needs.h"

static unsigned needs(enum simulated_row row, double precision)
{
    return needs_of(&run.dataset->series[row], precision);
}

static void a_hundred_workers_on_a_free_core_are_enough(void **state)
{
    (void)state;
    SIMULATE(0);
    for (size_t i = 0; i < SIMULATED_ROWS; i++)
        assert_int_equal(needs(i, 0), 0);
}

static void a_core_that_was_never_free_needs_workers(void **state)
{
    (void)state;
    SIMULATE(.sibling_share = 1);
    assert_true(needs(SYSTEM_CALL, 0) & NEED_WORKERS);
}

static void fifty_workers_are_too_few_to_rule_out_a_dear_minority(void **state)
{
    (void)state;
    SIMULATE(.workers = 50);
    assert_int_equal(needs(SYSTEM_CALL, 0), NEED_WORKERS);
}

static void a_tiny_call_needs_workers_to_repeat_though_it_is_far_from_the_floor(void **state)
{
    (void)state;
    SIMULATE(.workers = 10);
    assert_int_equal(needs(TINY_CALL, 0), NEED_PRECISION);
    SIMULATE(.workers = 14);
    assert_int_equal(needs(TINY_CALL, 0), 0);
}

static void three_long_visits_are_too_few_to_rule_out_a_stall(void **state)
{
    (void)state;
    SIMULATE(.workers = 36);
    assert_true(needs(SYSTEM_CALL, 0) & NEED_LONG_VISITS);
}

static void a_row_without_long_visits_asks_for_them_and_cannot_vouch_for_its_mean(void **state)
{
    (void)state;
    const struct figures *of = &SIMULATE(.stall_share = 0.1, .only_short_visits = true)->figures;
    assert_true(needs(SYSTEM_CALL, 0) & NEED_LONG_VISITS);
    assert_true(of->cycles_mean.hi > 1.09 * of->cycles.value);
}

static void a_stall_in_the_only_two_long_visits_widens_the_mean(void **state)
{
    (void)state;
    const struct figures *of = &SIMULATE(.stall_share = 0.1, .workers = 24)->figures;
    assert_true(of->cycles_mean.hi > 1.09 * of->cycles.value);
}

static void long_visits_beside_a_sibling_rule_out_a_stall(void **state)
{
    (void)state;
    assert_undisturbed(SIMULATE(.sibling_share = 0.6, .short_if_free = true, .workers = 300));
    assert_int_equal(needs(SYSTEM_CALL, 0), 0);
}

static void a_stall_that_a_sibling_dilutes_stays_in_the_interval(void **state)
{
    (void)state;
    const struct row *rows = SIMULATE(.sibling_share = 0.6, .short_if_free = true, .workers = 300,
                                      .stall_share = 0.1, .fixed_stalls = true);
    assert_true(holds(rows[SYSTEM_CALL].figures.cycles_mean, 1.1 * simulated_cycles[SYSTEM_CALL]));
}

static void a_stall_that_was_seen_needs_more_long_visits(void **state)
{
    (void)state;
    SIMULATE(.stall_share = 0.1, .workers = 70);
    assert_int_equal(needs(SYSTEM_CALL, 0), NEED_LONG_VISITS);
}

static void a_dear_minority_needs_workers_until_it_can_be_convicted(void **state)
{
    (void)state;
    SIMULATE(.dear_share = 0.1, .workers = 200);
    assert_int_equal(needs(SYSTEM_CALL, 0), NEED_WORKERS | NEED_PROOF);
    SIMULATE(.dear_share = 0.1, .workers = 8000);
    assert_int_equal(needs(SYSTEM_CALL, 0), 0);
}

static void a_dear_minority_that_reads_small_so_far_is_still_followed_up(void **state)
{
    (void)state;
    SIMULATE(0);
    run.dataset->series[SYSTEM_CALL].minority = estimate_of(0.02, 0.01, 29);
    assert_int_equal(needs(SYSTEM_CALL, 0), NEED_WORKERS | NEED_PROOF);
}

static void among_few_workers_a_wide_interval_alone_raises_no_suspicion(void **state)
{
    (void)state;
    SIMULATE(.workers = 50);
    run.dataset->series[SYSTEM_CALL].minority = estimate_of(0.02, 0.01, 29);
    assert_int_equal(needs(SYSTEM_CALL, 0), NEED_WORKERS);
    run.dataset->series[SYSTEM_CALL].minority = estimate_of(0.04, 0.02, 29);
    assert_int_equal(needs(SYSTEM_CALL, 0), NEED_WORKERS | NEED_PROOF);
}

static void a_system_call_that_shifts_with_the_host_thread_needs_time(void **state)
{
    (void)state;
    SIMULATE(.guest = true, .thread_shift = 0.08, .thread_stay_s = 0.5);
    assert_int_equal(needs(SYSTEM_CALL, 0), NEED_WORKERS);
    assert_int_equal(needs(PRECISE_CLOCK, 0), 0);
}

static void scatter_from_worker_to_worker_is_not_taken_for_such_a_shift(void **state)
{
    (void)state;
    enum { RUNS = 20 };
    double error = 0;
    for (int i = 0; i < RUNS; i++) {
        /* Each worker has an even chance of either thread. */
        SIMULATE(.guest = true, .thread_shift = 0.08, .thread_stay_s = 0.07, .workers = 280);
        const struct estimate seen = run.dataset->series[SYSTEM_CALL].seen;
        error += seen.error / seen.value / RUNS;
    }
    /* The true error is 0.4%. Taken for drift, the scatter would make it 0.9%. */
    assert_true(error < 0.0065);
}

static void a_precision_is_pursued_only_while_more_workers_can_help(void **state)
{
    (void)state;
    SIMULATE(.workers = 65);
    const double reached = half_width(run.rows[PRECISE_CLOCK].figures.cycles);
    assert_int_equal(needs(PRECISE_CLOCK, 1.01 * reached), 0);
    assert_int_equal(needs(PRECISE_CLOCK, 0.99 * reached), NEED_PRECISION);
    /* Runs differ by more than this, however long they are. */
    assert_int_equal(needs(PRECISE_CLOCK, 0.0005), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_hundred_workers_on_a_free_core_are_enough),
        TEST(a_core_that_was_never_free_needs_workers),
        TEST(fifty_workers_are_too_few_to_rule_out_a_dear_minority),
        TEST(a_tiny_call_needs_workers_to_repeat_though_it_is_far_from_the_floor),
        TEST(three_long_visits_are_too_few_to_rule_out_a_stall),
        TEST(a_row_without_long_visits_asks_for_them_and_cannot_vouch_for_its_mean),
        TEST(a_stall_in_the_only_two_long_visits_widens_the_mean),
        TEST(long_visits_beside_a_sibling_rule_out_a_stall),
        TEST(a_stall_that_a_sibling_dilutes_stays_in_the_interval),
        TEST(a_stall_that_was_seen_needs_more_long_visits),
        TEST(a_dear_minority_needs_workers_until_it_can_be_convicted),
        TEST(a_dear_minority_that_reads_small_so_far_is_still_followed_up),
        TEST(among_few_workers_a_wide_interval_alone_raises_no_suspicion),
        TEST(a_system_call_that_shifts_with_the_host_thread_needs_time),
        TEST(scatter_from_worker_to_worker_is_not_taken_for_such_a_shift),
        TEST(a_precision_is_pursued_only_while_more_workers_can_help),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
