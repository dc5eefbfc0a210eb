/* What the tests on simulated runs share. Each test starts from the same seed. */
#pragma once

#include "tests/unit.h"

#include "tests/support/simulated.h"

#define SIMULATE(...) simulate((struct simulation){__VA_ARGS__})
#define TEST(name) cmocka_unit_test_setup_teardown(name, start, finish)

static uint64_t seed;
static struct result run;

static inline int start(void **state)
{
    (void)state;
    seed = 1;
    return 0;
}

static inline int finish(void **state)
{
    (void)state;
    result_free(&run);
    return 0;
}

/* The rows hold until the next simulation. */
static inline const struct row *simulate(struct simulation simulation)
{
    result_free(&run);
    run = simulated_run(simulation, &seed);
    return run.rows;
}

static inline bool holds(struct estimate estimate, double truth)
{
    return estimate.lo <= truth && truth <= estimate.hi;
}

static inline double half_width(struct estimate estimate)
{
    return (estimate.hi - estimate.value) / estimate.value;
}

/* That every row is quiet, and that its typical cost and its mean are those of a free core. */
static inline void assert_undisturbed(const struct row *rows)
{
    for (size_t i = 0; i < SIMULATED_ROWS; i++) {
        const double tolerance = i == TINY_CALL ? 0.02 : 0.003;
        assert_int_equal(rows[i].quality, QUALITY_QUIET);
        assert_within(rows[i].figures.cycles.value, simulated_cycles[i], tolerance);
        assert_within(rows[i].figures.cycles_mean.value, simulated_cycles[i], 2 * tolerance);
    }
}
