/* How the scatter between a few boots becomes the error of a row. */
#include "tests/unit.h"

#include "results/stats/pool.h"

enum { ROWS = 41 };

/* Of two boots, which lie `apart` as a share of the cost. */
static struct pooled two_boots(double ns, double apart)
{
    struct figures figures[2] = {{.workers = 60}, {.workers = 60}};
    struct repeat repeats[2];
    for (size_t boot = 0; boot < 2; boot++) {
        figures[boot].ns = estimate_of(ns * (1 + apart * ((double)boot - 0.5)), ns * 0.0007, 100);
        repeats[boot] = (struct repeat){&figures[boot], QUALITY_QUIET, 2, boot};
    }
    return pool_repeats(repeats, 2);
}

/* The half-width of the first row's interval in percent, when forty others are as the second. */
static double half_width_among(struct pooled own, struct pooled other)
{
    struct pooled rows[ROWS], *all[ROWS];
    for (size_t i = 0; i < ROWS; i++)
        *(all[i] = &rows[i]) = i ? other : own;
    pool_allow_for_scatter(all, ROWS);
    const struct estimate typical = pool_typical(rows, UNIT_NS);
    return 100 * estimate_half_width(typical) / typical.value;
}

static void boots_that_agree_by_chance_take_the_scatter_of_rows_of_like_cost(void **state)
{
    (void)state;
    assert_true(half_width_among(two_boots(160, 0), two_boots(200, 0.02)) > 3);
}

static void tiny_calls_lend_no_scatter_to_a_system_call(void **state)
{
    (void)state;
    assert_true(half_width_among(two_boots(160, 0), two_boots(3, 0.2)) < 0.2);
}

/* Alone it would be 12.7%, and 3.0% if the others were independent of it. */
static void rows_of_like_cost_lend_some_degrees_of_freedom_but_not_all(void **state)
{
    (void)state;
    assert_within(half_width_among(two_boots(160, 0.02), two_boots(200, 0.02)), 3.5, 0.02);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(boots_that_agree_by_chance_take_the_scatter_of_rows_of_like_cost),
        cmocka_unit_test(tiny_calls_lend_no_scatter_to_a_system_call),
        cmocka_unit_test(rows_of_like_cost_lend_some_degrees_of_freedom_but_not_all),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
