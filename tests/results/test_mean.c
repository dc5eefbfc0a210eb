/* What the mean holds beyond the typical cost: stalls and dear workers, but no steal. */
#include "tests/results/simulating.h"

static void steal_that_cpu_time_hides_is_no_stall(void **state)
{
    (void)state;
    const struct row *rows = SIMULATE(.workers = 1200, .stolen_share = 0.05);
    for (size_t i = 0; i < SIMULATED_ROWS; i++) {
        assert_within(rows[i].figures.cycles.value, simulated_cycles[i], 0.003);
        assert_true(fabs(rows[i].figures.stall_pct.value) < 0.1);
    }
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

static void a_dear_minority_of_workers_shows_in_the_mean_alone(void **state)
{
    (void)state;
    const struct figures *of = &SIMULATE(.dear_share = 0.07, .workers = 1000)->figures;
    assert_within(of->cycles.value, 570, 0.003);
    assert_within(of->cycles_mean.value, 610, 0.02);
}

static void a_dear_tenth_of_the_workers_leaves_the_typical_cost_alone(void **state)
{
    (void)state;
    for (int i = 0; i < 10; i++)
        assert_within(SIMULATE(.dear_share = 0.1, .workers = 400)->figures.cycles.value, 570,
                      0.003);
}

/* The mean inherits that error, and could then convict nothing. */
static void a_dear_tenth_seldom_makes_the_typical_cost_unsure(void **state)
{
    (void)state;
    int unsure = 0;
    for (int i = 0; i < 100; i++)
        unsure += half_width(SIMULATE(.dear_share = 0.1)->figures.cycles) > 0.01;
    assert_in_range(unsure, 0, 3);
}

/* Ten blocks would make t a third larger where it must hold for all rows together. */
static void the_error_of_a_dear_minority_has_many_degrees_of_freedom(void **state)
{
    (void)state;
    assert_true(SIMULATE(.dear_share = 0.1, .workers = 400)->figures.cycles_mean.dof > 25);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(steal_that_cpu_time_hides_is_no_stall),
        TEST(a_stall_in_5000_calls_shows_in_the_mean_whatever_the_calls_cost),
        TEST(a_dear_minority_of_workers_shows_in_the_mean_alone),
        TEST(a_dear_tenth_of_the_workers_leaves_the_typical_cost_alone),
        TEST(a_dear_tenth_seldom_makes_the_typical_cost_unsure),
        TEST(the_error_of_a_dear_minority_has_many_degrees_of_freedom),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
