/* Which differences matter by default: to `compare`, and in the findings of a report. */
#include "tests/unit.h"

#include "results/analysis/contrast.h"
#include "results/analysis/pair.h"
#include "tests/support/synthetic.h"

static enum verdict verdict_after(enum quality of_base, double slowdown)
{
    uint64_t seed = 1;
    struct result base = synthetic_result(&(struct truth){.quality = of_base}, &seed);
    struct result new = synthetic_result(&(struct truth){.slowdown = slowdown}, &seed);
    const struct result *sides[] = {&base, &new};
    struct pair pair = pair_compare((struct subset){&sides[0], 1}, (struct subset){&sides[1], 1},
                                    &(struct pair_options){.threshold_pct = NAN});
    const enum verdict verdict = pair_find(&pair, key_usual("getppid", "libc"))->verdict;
    pair_free(&pair);
    result_free(&base);
    result_free(&new);
    return verdict;
}

static bool is_clear(double base_ns, double pct, double half_width)
{
    const struct added added = {.ns = estimate_bare(base_ns * pct / 100),
                                .pct = estimate_within(pct, pct - half_width, pct + half_width)};
    return difference_added_is_clear(&added, 2);
}

static bool is_said_to_stall(double stall)
{
    uint64_t seed = 1;
    struct result result = synthetic_result(
        &(struct truth){.stall = stall, .cases = "getppid", .run_noise = 0.001}, &seed);
    struct run run = run_of(&result);
    const bool found = contrast_stalling_row(&run, 2);
    run_free(&run);
    result_free(&result);
    return found;
}

static void a_rise_of_a_few_percent_passes_by_default(void **state)
{
    (void)state;
    assert_int_equal(verdict_after(QUALITY_QUIET, 0.04), VERDICT_SAME);
    assert_int_equal(verdict_after(QUALITY_QUIET, 0.06), VERDICT_SLOWER);
}

static void beside_an_import_only_a_large_rise_is_convicted(void **state)
{
    (void)state;
    assert_int_equal(verdict_after(QUALITY_IMPORTED, 0.2), VERDICT_SAME);
    assert_int_equal(verdict_after(QUALITY_IMPORTED, 0.3), VERDICT_SLOWER);
}

static void a_price_under_one_percent_is_not_stated_however_sure(void **state)
{
    (void)state;
    assert_false(is_clear(450, 0.7, 0.15));
    assert_true(is_clear(450, 1.3, 0.15));
}

static void a_price_just_outside_its_interval_may_be_chance(void **state)
{
    (void)state;
    assert_false(is_clear(160, 3, 2));
    assert_true(is_clear(160, 5, 2));
}

static void the_price_of_a_tiny_call_must_be_surer(void **state)
{
    (void)state;
    assert_false(is_clear(3, 5, 2));
    assert_true(is_clear(3, 7, 2));
}

static void a_report_speaks_of_stalls_only_beyond_what_interrupts_add(void **state)
{
    (void)state;
    assert_false(is_said_to_stall(0.1));
    assert_true(is_said_to_stall(0.4));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_rise_of_a_few_percent_passes_by_default),
        cmocka_unit_test(beside_an_import_only_a_large_rise_is_convicted),
        cmocka_unit_test(a_price_under_one_percent_is_not_stated_however_sure),
        cmocka_unit_test(a_price_just_outside_its_interval_may_be_chance),
        cmocka_unit_test(the_price_of_a_tiny_call_must_be_surer),
        cmocka_unit_test(a_report_speaks_of_stalls_only_beyond_what_interrupts_add),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
