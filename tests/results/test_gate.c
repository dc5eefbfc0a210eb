/* Which visits count as undisturbed, on simulated runs beside siblings and other tasks. */
#include "tests/results/simulating.h"

#include "results/stats/dataset.h"
#include "results/summary.h"

/* The sibling is awake for most of the run. */
static void assert_left_out(enum sibling_kind kind)
{
    assert_undisturbed(SIMULATE(.workers = 200, .sibling_share = 0.6, .sibling = kind));
}

static void assert_upper_bound(const struct row *row)
{
    assert_int_equal(row->quality, QUALITY_NOISY);
    assert_true(holds(row->figures.ns, 570 * SIMULATED_CYCLE_NS));
}

static void a_sibling_is_left_out_even_when_it_is_the_rule(void **state)
{
    (void)state;
    assert_left_out(SIBLING_VARIED);
    assert_left_out(SIBLING_STEADY);
    const struct figures *of = &run.rows[PRECISE_CLOCK].figures;
    assert_within(of->ns_wall, 1.09 * of->ns.value, 0.01);
}

static void a_sibling_that_only_takes_slots_is_left_out(void **state)
{
    (void)state;
    assert_left_out(SIBLING_NARROW);
}

static void a_sibling_that_only_halves_the_window_is_left_out(void **state)
{
    (void)state;
    assert_left_out(SIBLING_STALLED);
}

static void visits_without_branch_prediction_are_left_out(void **state)
{
    (void)state;
    assert_left_out(SIBLING_UNPREDICTED);
}

static void visits_whose_clock_witness_wavers_are_left_out(void **state)
{
    (void)state;
    assert_left_out(SIBLING_MULTIPLYING);
}

static void a_sibling_that_most_witnesses_miss_is_left_out(void **state)
{
    (void)state;
    const struct row *rows =
        SIMULATE(.workers = 400, .sibling_share = 0.4, .sibling = SIBLING_FLICKERING);
    assert_within(rows[PRECISE_CLOCK].figures.cycles.value, 88, 0.005);
}

static void a_floor_is_the_usual_reading_on_a_free_core_and_not_the_lowest(void **state)
{
    (void)state;
    const struct figures *of = &SIMULATE(.workers = 400, .sibling_share = 0.6)->figures;
    /* A visit's reading is one of its higher ones. */
    assert_within(of->width_floor, 37.2, 0.002);
    assert_within(of->window_floor, 47.5, 0.002);
}

static void one_worker_whose_witnesses_read_low_sets_no_floor(void **state)
{
    (void)state;
    SIMULATE(0);
    for (size_t row = 0; row < SIMULATED_ROWS; row++)
        run.dataset->series[row].visits[7].reading[WITNESS_WIDTH] *= 0.88F;
    summary_fill(&run);
    assert_undisturbed(run.rows);
}

static void the_low_end_of_a_varied_siblings_readings_is_no_floor(void **state)
{
    (void)state;
    assert_upper_bound(SIMULATE(.workers = 1000, .sibling_share = 1));
}

static void a_steady_sibling_that_never_rests_is_known_by_its_width(void **state)
{
    (void)state;
    assert_upper_bound(SIMULATE(.sibling_share = 1, .sibling = SIBLING_STEADY, .guest = true));
}

static void two_undisturbed_workers_do_not_make_a_row_quiet(void **state)
{
    (void)state;
    assert_upper_bound(SIMULATE(.workers = 20, .sibling_share = 0.9));
}

static void a_gate_that_passes_the_dearer_visits_is_not_believed(void **state)
{
    (void)state;
    assert_upper_bound(SIMULATE(.sibling_share = 0.8, .sibling = SIBLING_UNSEEN));
}

static void a_gate_whose_visits_are_dearer_by_chance_is_believed(void **state)
{
    (void)state;
    for (int i = 0; i < 10; i++)
        assert_int_equal(SIMULATE(.guest = true, .thread_shift = 0.03, .sibling_share = 0.8,
                                  .sibling = SIBLING_HARMLESS)
                             ->quality,
                         QUALITY_QUIET);
}

static void one_row_that_is_cheaper_beside_a_sibling_does_not_void_the_gate(void **state)
{
    (void)state;
    SIMULATE(.sibling_share = 0.6);
    struct series *tiny = &run.dataset->series[TINY_CALL];
    for (struct visit *visit = tiny->visits; visit < tiny->visits + tiny->visit_count; visit++)
        if (visit->reading[WITNESS_WIDTH] < 40)
            visit->level[UNIT_CYCLES] += 3;
    summary_fill(&run);
    assert_int_equal(run.rows[SYSTEM_CALL].quality, QUALITY_QUIET);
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
    assert_undisturbed(rows);
    assert_within(rows->figures.taken_share, 1.0 / 3, 0.1);
    assert_within(rows->figures.ns_wall, 1.5 * rows->figures.ns.value, 0.05);
}

static void a_cpu_time_clock_beside_another_task_is_noisy_even_between_preemptions(void **state)
{
    (void)state;
    const struct row *rows = SIMULATE(.rival_share = 1);
    assert_int_equal(rows[CPU_TIME_CLOCK].quality, QUALITY_NOISY);
    assert_int_equal(rows[SYSTEM_CALL].quality, QUALITY_QUIET);
}

static void the_brief_preemptions_of_an_idle_guest_disturb_no_row(void **state)
{
    (void)state;
    assert_undisturbed(SIMULATE(.rival_share = 1, .light_rival = true));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_sibling_is_left_out_even_when_it_is_the_rule),
        TEST(a_sibling_that_only_takes_slots_is_left_out),
        TEST(a_sibling_that_only_halves_the_window_is_left_out),
        TEST(visits_without_branch_prediction_are_left_out),
        TEST(visits_whose_clock_witness_wavers_are_left_out),
        TEST(a_sibling_that_most_witnesses_miss_is_left_out),
        TEST(a_floor_is_the_usual_reading_on_a_free_core_and_not_the_lowest),
        TEST(one_worker_whose_witnesses_read_low_sets_no_floor),
        TEST(the_low_end_of_a_varied_siblings_readings_is_no_floor),
        TEST(a_steady_sibling_that_never_rests_is_known_by_its_width),
        TEST(two_undisturbed_workers_do_not_make_a_row_quiet),
        TEST(a_gate_that_passes_the_dearer_visits_is_not_believed),
        TEST(a_gate_whose_visits_are_dearer_by_chance_is_believed),
        TEST(one_row_that_is_cheaper_beside_a_sibling_does_not_void_the_gate),
        TEST(a_sibling_counts_only_for_threads_that_share_cores),
        TEST(another_task_shows_in_the_wall_time_alone),
        TEST(a_cpu_time_clock_beside_another_task_is_noisy_even_between_preemptions),
        TEST(the_brief_preemptions_of_an_idle_guest_disturb_no_row),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
