/* The step of made-up clocks, whose truth is known, read as a worker reads them. */
#include "tests/unit.h"

#include <glib.h>
#include <stdbool.h>

#include "results/stats/step.h"
#include "util/random.h"

enum { IN_A_ROW = 1024, APART = 2048, STILL = 2, TICK = 4000000 };

struct model {
    double step, cost, jitter;
    size_t readings;   /* of each series, if fewer */
    double stolen;     /* the share of the readings before which the clock loses an odd time */
    bool stays_unique; /* it adds 1 ns to a reading that would repeat */
};

static uint64_t random_state;
static double in_a_row[IN_A_ROW], apart[APART];

static double uniform(void)
{
    return (double)(random_next(&random_state) >> 11) / (double)(UINT64_C(1) << 53);
}

/* One reading in fifty is interrupted. Readings are truncated to whole ns. */
static struct advances read_series(struct model model, double longest_wait, double *advances,
                                   size_t count)
{
    double now = 1e6 * uniform(), lost = 0, latest = -1;
    count = model.readings ?: count;
    for (size_t i = 0; i <= count; i++) {
        now += model.cost + model.jitter * uniform() + (uniform() < 0.02 ? 9000 * uniform() : 0) +
               longest_wait * uniform() / (1 << random_below(&random_state, 6));
        lost += uniform() < model.stolen ? 9 * uniform() : 0;
        double reading = floor(floor(now / model.step) * model.step - lost);
        reading = model.stays_unique ? fmax(reading, latest + 1) : reading;
        if (i)
            advances[i - 1] = reading - latest;
        latest = reading;
    }
    return (struct advances){advances, count};
}

static struct step watch(struct model model)
{
    return step_of_clock(&(struct step_evidence){
        read_series(model, 0, in_a_row, IN_A_ROW),
        read_series(model, 160 + 3.7 * model.cost, apart, APART), .still_ns = STILL});
}

static void assert_step(struct step step, enum step_kind kind, double ns, double tolerance)
{
    if (step.kind != kind || !(fabs(step.ns / ns - 1) <= tolerance))
        fail_msg("%g ns of kind %d, where %g of kind %d is right", step.ns, step.kind, ns, kind);
}

/* Those of AMD's TSC, of arm64's counter at three rates, of the HPET and of the ACPI timer. */
static void
a_step_under_the_calls_cost_is_found_and_the_cost_is_not_taken_for_it(G_GNUC_UNUSED void **state)
{
    static const double steps[] = {10.02, 16, 40, 52.083, 69.841, 279.365};
    for (size_t i = 0; i < G_N_ELEMENTS(steps); i++)
        for (int ns = (int)(2.5 * steps[i]); ns < 1500; ns += ns * 7 / 10) {
            const double cost = ns;
            const struct step step = watch((struct model){steps[i], cost, .jitter = cost / 10});
            assert_step(step, STEP_GRID, steps[i], 0.01);
            assert_true(step.advance_ns > cost - steps[i] - 1 && step.advance_ns < 1.1 * cost + 1);
            assert_true(step.equal_share == 0 && step.backwards == 0);
        }
}

static void a_step_over_the_calls_cost_repeats_readings_in_proportion(G_GNUC_UNUSED void **state)
{
    for (int ns = 40; ns < 1500; ns += ns / 2) {
        const double truth = ns + 0.5;
        const struct step step = watch((struct model){truth, .cost = 25});
        assert_step(step, STEP_REPEATS, truth, 0.02);
        assert_true(fabs(step.equal_share - (1 - 25 / truth)) < 0.04);
    }
}

static void a_clock_that_keeps_its_readings_unique_still_shows_its_step(G_GNUC_UNUSED void **state)
{
    const struct step step = watch((struct model){100, 25, .stays_unique = true});
    assert_step(step, STEP_REPEATS, 100, 0.04);
    assert_true(step.advance_ns == 1 && step.equal_share == 0);
}

static void a_few_advances_off_the_grid_do_not_hide_it(G_GNUC_UNUSED void **state)
{
    assert_step(watch((struct model){10, 900, 80, .stolen = 0.02}), STEP_GRID, 10, 0.01);
}

/* As when another thread's CPU is interrupted: the few equal readings lie 100 steps from the rest.
 */
static void a_far_cluster_does_not_hide_the_grid(G_GNUC_UNUSED void **state)
{
    for (int trial = 0; trial < 50; trial++) {
        const struct model model = {10.02, 990, .jitter = 50};
        const struct step_evidence evidence = {read_series(model, 0, in_a_row, IN_A_ROW),
                                               read_series(model, 3800, apart, APART),
                                               .still_ns = STILL};
        apart[0] = apart[1] = apart[2] = 0;
        assert_step(step_of_clock(&evidence), STEP_GRID, 10.02, 0.005);
    }
}

static void a_clock_that_takes_every_value_is_finer_than_its_cost(G_GNUC_UNUSED void **state)
{
    assert_step(watch((struct model){0.33, 15, .jitter = 1}), STEP_AT_MOST, 5, 0);
    assert_step(watch((struct model){0.33, 500, .jitter = 40}), STEP_AT_MOST, 5, 0);
}

static void
a_fine_clock_never_gets_a_grid_however_slow_or_few_its_readings(G_GNUC_UNUSED void **state)
{
    for (int trial = 0; trial < 1500; trial++) {
        const double cost = 8 * pow(2, 14 * uniform());
        const struct model model = {0.4, cost, cost * uniform() * uniform(),
                                    .readings = (size_t)pow(2, 2 + 8 * uniform())};
        const struct step step = watch(model);
        assert_int_equal(step.kind, STEP_AT_MOST);
        assert_true(step.ns == 5 || (step.ns >= floor(cost) - 1 && step.ns <= step.advance_ns));
    }
}

static void a_bound_is_never_under_the_true_step(G_GNUC_UNUSED void **state)
{
    for (int trial = 0; trial < 1500; trial++) {
        const double truth = 6 * pow(2, 7 * uniform()), cost = 8 * pow(2, 14 * uniform());
        const struct model model = {truth, cost, cost * uniform() * uniform(),
                                    .readings = (size_t)pow(2, 2 + 8 * uniform())};
        const struct step step = watch(model);
        if (step.kind == STEP_AT_MOST)
            assert_true(step.ns >= floor(truth));
        else if (step.kind != STEP_UNKNOWN)
            assert_step(step, step.kind, truth, 0.02 + 1 / truth);
    }
}

#define EDGES(...)                                                                                 \
    (struct advances)                                                                              \
    {                                                                                              \
        (const double[]){__VA_ARGS__}, sizeof(double[]){__VA_ARGS__} / sizeof(double)              \
    }

static struct step standing(struct advances edges, double least_polled_ns, double polled_ns)
{
    static const double zeros[IN_A_ROW];
    return step_of_clock(&(struct step_evidence){{zeros, IN_A_ROW},
                                                 {zeros, IN_A_ROW},
                                                 edges,
                                                 least_polled_ns,
                                                 polled_ns,
                                                 .still_ns = STILL});
}

static void lost_ticks_and_a_part_of_one_do_not_change_the_tick(G_GNUC_UNUSED void **state)
{
    const struct advances lost = EDGES(2 * TICK, 2 * TICK + 1, TICK, 3 * TICK, 2 * TICK, 2 * TICK);
    assert_step(standing(lost, TICK, 5e7), STEP_REPEATS, TICK, 0);
    assert_step(standing(EDGES(TICK, TICK, 25 * TICK), TICK, 2e7), STEP_REPEATS, TICK, 0);
    const struct advances burst = EDGES(3480, 3760, 5100, 10900, 12000, 3950000, TICK, TICK, TICK);
    assert_step(standing(burst, 3480, 2e7), STEP_REPEATS, TICK, 0.02);
    const struct step adjusted = standing(EDGES(TICK, TICK, 1234567, TICK, TICK), 1234567, 2e7);
    assert_step(adjusted, STEP_REPEATS, TICK, 0);
    assert_true(adjusted.advance_ns == 1234567 && adjusted.equal_share == 1);
}

static void a_reader_that_was_away_at_each_advance_gets_a_bound(G_GNUC_UNUSED void **state)
{
    assert_step(standing((struct advances){0}, 2 * TICK, 25e7), STEP_AT_MOST, 2 * TICK, 0);
}

static void
a_clock_that_stands_is_coarser_than_the_wait_unless_it_had_cause(G_GNUC_UNUSED void **state)
{
    const struct step stuck = standing((struct advances){0}, 0, 25e7);
    assert_step(stuck, STEP_AT_LEAST, 25e7, 0);
    assert_true(isnan(stuck.advance_ns));
    assert_int_equal(standing((struct advances){0}, 0, 0).kind, STEP_UNKNOWN);
}

static void every_backward_reading_counts(G_GNUC_UNUSED void **state)
{
    const struct step step = step_of_clock(&(struct step_evidence){
        EDGES(30, -1, 30, 0), EDGES(-500, 90, -1), .further_backwards = 4, .still_ns = STILL});
    assert_true(step.backwards == 7 && step.advance_ns == 30 && step.equal_share == 0.25);
}

static void a_clock_that_was_not_read_has_no_figures(G_GNUC_UNUSED void **state)
{
    const struct step step = step_of_clock(&(struct step_evidence){.still_ns = STILL});
    assert_int_equal(step.kind, STEP_UNKNOWN);
    assert_true(isnan(step.ns) && isnan(step.equal_share) && isnan(step.backwards));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_step_under_the_calls_cost_is_found_and_the_cost_is_not_taken_for_it),
        cmocka_unit_test(a_step_over_the_calls_cost_repeats_readings_in_proportion),
        cmocka_unit_test(a_clock_that_keeps_its_readings_unique_still_shows_its_step),
        cmocka_unit_test(a_few_advances_off_the_grid_do_not_hide_it),
        cmocka_unit_test(a_far_cluster_does_not_hide_the_grid),
        cmocka_unit_test(a_clock_that_takes_every_value_is_finer_than_its_cost),
        cmocka_unit_test(a_fine_clock_never_gets_a_grid_however_slow_or_few_its_readings),
        cmocka_unit_test(a_bound_is_never_under_the_true_step),
        cmocka_unit_test(lost_ticks_and_a_part_of_one_do_not_change_the_tick),
        cmocka_unit_test(a_reader_that_was_away_at_each_advance_gets_a_bound),
        cmocka_unit_test(a_clock_that_stands_is_coarser_than_the_wait_unless_it_had_cause),
        cmocka_unit_test(every_backward_reading_counts),
        cmocka_unit_test(a_clock_that_was_not_read_has_no_figures),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
