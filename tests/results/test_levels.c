/* The search for steps, on seeded nights with heavy tails, drift and a shift that rows share. */
#include "tests/unit.h"

#include <glib.h>

#include "results/set/version.h"
#include "results/stats/constants.h"
#include "results/stats/together.h"
#include "tests/support/synthetic.h"
#include "util/random.h"

enum { SYSTEM_CALLS = 24, USER_CALLS = 8, TINY_CALLS = 8, SIDE = 10 };
enum { ROWS = SYSTEM_CALLS + USER_CALLS + TINY_CALLS };

struct host {
    double shift, memory; /* the system calls' common scatter, and its correlation between nights */
    double drift;         /* of theirs, over the whole series */
    double spikes;        /* the share of the nights on which they all cost a tenth more */
};

struct plant {
    size_t from, to; /* rows */
    double step;
};

struct outcome {
    int placed, false_steps; /* series */
};

static const struct rules gate = {DEFAULT_THRESHOLD_PCT / 100, DEFAULT_FLOOR_NS,
                                  .rows_judged = ROWS};

/* Student's t with three degrees of freedom. */
static double heavy(uint64_t *random)
{
    double squares = 0;
    for (int i = 0; i < 3; i++)
        squares += pow(synthetic_normal(random), 2);
    return synthetic_normal(random) / sqrt(squares / 3);
}

static struct pooled night_of(size_t row, double common, double factor, uint64_t *random)
{
    static const struct {
        double cycles, scatter, error;
    } kinds[] = {{600, 0.002, 0.005}, {90, 0.0005, 0.0007}, {10, 0.04, 0.02}};
    const int kind = (row >= SYSTEM_CALLS) + (row >= SYSTEM_CALLS + USER_CALLS);
    const double shared = kind ? 0 : common * (0.7 + 0.6 * (double)row / SYSTEM_CALLS);
    const double cycles =
        kinds[kind].cycles * factor * exp(shared + kinds[kind].scatter * heavy(random));
    struct pooled pooled = {.quality = QUALITY_QUIET, .draws = 1, .workers = 100};
    pooled.cost[UNIT_CYCLES][TYPICAL] =
        (struct cost){cycles, cycles * kinds[kind].error, NAN, 9, NAN};
    pooled.cost[UNIT_NS][TYPICAL] = (struct cost){cycles / 4, cycles / 160, NAN, 9, NAN};
    return pooled;
}

static void tally(struct outcome *outcome, const struct row_levels *rows, struct plant plant)
{
    bool placed = false, misplaced = false, is_false = false;
    for (size_t row = 0; row < ROWS; row++) {
        const bool planted = row >= plant.from && row < plant.to;
        for (size_t i = 1; i < rows[row].of[TYPICAL].count; i++) {
            if (!rows[row].of[TYPICAL].points[i].begins)
                continue;
            const bool near = abs((int)i - SIDE) <= 1;
            placed |= planted && near;
            misplaced |= planted && !near;
            is_false |= !planted;
        }
    }
    outcome->placed += placed && !misplaced;
    outcome->false_steps += is_false;
}

static struct outcome simulate(struct host host, struct plant plant, uint32_t nights, int series)
{
    uint64_t random = 1;
    struct outcome outcome = {0};
    g_autofree struct pooled *pooled = g_new(struct pooled, (size_t)ROWS * nights);
    g_autofree struct level_point *points = g_new(struct level_point, (size_t)ROWS * nights);
    while (series--) {
        struct row_levels rows[ROWS] = {0};
        double shift = synthetic_normal(&random);
        for (uint32_t night = 0; night < nights; night++) {
            shift = host.memory * shift + sqrt(1 - pow(host.memory, 2)) * synthetic_normal(&random);
            const bool spike = (double)(random_next(&random) % 1000) < 1000 * host.spikes;
            const double common = host.shift * shift + host.drift * night / nights + 0.1 * spike;
            for (size_t row = 0; row < ROWS; row++) {
                const size_t at = row * nights + night;
                const bool stepped = night >= SIDE && row >= plant.from && row < plant.to;
                pooled[at] = night_of(row, common, 1 + stepped * plant.step, &random);
                points[at] = (struct level_point){&pooled[at], 1, night, .unit = UNIT_CYCLES,
                                                  .barrier = !night};
                rows[row] = (struct row_levels){
                    {{.points = &points[row * nights], .count = nights}}, row < SYSTEM_CALLS};
            }
        }
        together_find(rows, ROWS, &gate, nights);
        tally(&outcome, rows, plant);
    }
    return outcome;
}

static const struct host hosts[] = {
    {.shift = 0.008}, {0.005, .memory = 0.4}, {0.003, .drift = 0.01}, {0.003, .spikes = 0.03}};

static void three_percent_is_placed_within_one_night(void **state)
{
    (void)state;
    static const struct plant plants[] = {
        {3, 4, 0.03}, {0, SYSTEM_CALLS, 0.03}, {SYSTEM_CALLS, SYSTEM_CALLS + 1, -0.03}};
    for (size_t i = 0; i < G_N_ELEMENTS(hosts); i++) {
        for (size_t k = 0; k < G_N_ELEMENTS(plants); k++) {
            const struct outcome outcome = simulate(hosts[i], plants[k], 2 * SIDE, 40);
            assert_in_range(outcome.placed, 34, 40);
            assert_in_range(outcome.false_steps, 0, 1);
        }
    }
}

static void a_shared_shift_does_not_hide_one_call(void **state)
{
    (void)state;
    const struct host restless = {.shift = 0.015};
    assert_in_range(simulate(restless, (struct plant){3, 4, 0.03}, 2 * SIDE, 40).placed, 34, 40);
}

static void unchanged_rows_seldom_step(void **state)
{
    (void)state;
    for (size_t i = 0; i < G_N_ELEMENTS(hosts); i++)
        assert_in_range(simulate(hosts[i], (struct plant){0}, 3 * SIDE, 100).false_steps, 0, 1);
}

static void kernels_are_in_the_order_of_release(void **state)
{
    (void)state;
    static const char *const kernels[] = {"5.15.0-9-generic",
                                          "5.15.0-10-generic",
                                          "6.1.0-9-amd64",
                                          "6.9",
                                          "6.12.9",
                                          "6.12.10",
                                          "6.13.0-rc2",
                                          "6.13.0-rc2-00099-gffffffff",
                                          "6.13.0-rc2-00100-g00000000",
                                          "6.13.0-rc10",
                                          "6.13.0",
                                          "6.13.1"};
    for (size_t i = 0; i < G_N_ELEMENTS(kernels); i++)
        for (size_t k = 0; k < G_N_ELEMENTS(kernels); k++)
            assert_int_equal(version_compare(kernels[i], kernels[k]) < 0, i < k);
    assert_int_equal(version_compare("6.13.0-gabcdef12", "6.13.0-g12abcdef"), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(three_percent_is_placed_within_one_night),
        cmocka_unit_test(a_shared_shift_does_not_hide_one_call),
        cmocka_unit_test(unchanged_rows_seldom_step),
        cmocka_unit_test(kernels_are_in_the_order_of_release),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
