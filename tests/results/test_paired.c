/* Paired boots: the bounds against Student's t in closed form, stopping, and seeded experiments. */
#include "tests/results/comparing.h"

#include "results/stats/constants.h"
#include "tests/support/worlds.h"

/* The host drifts by far more than NEW adds, which is 21 ns with a standard error of √½. */
static const double base_ns[] = {200, 260, 230, 300, 210}, added_ns[] = {20, 23, 19, 22, 21};

static struct result *add_getpid(int side, uint32_t number, double ns, bool first)
{
    struct result result = {.folder = "getpid"};
    const struct key key = key_usual("getpid", "syscall");
    struct row *row = result_add_row(&result, &key);
    row->quality = QUALITY_QUIET;
    row->figures.ns = estimate_of(ns, 0.01, 9);
    row->figures.dof = 9;
    meta_set(&result, "boot_hash", "%d-%u", side, number);
    worlds_mark(&result, side, number, first);
    return add_run(side, result, 0);
}

static void add_getpid_pairs(uint32_t count, bool alternate)
{
    for (uint32_t i = 0; i < count; i++) {
        const bool base_first = !alternate || i % 2;
        add_getpid(BASE, i + 1, base_ns[i], base_first);
        add_getpid(NEW, i + 1, base_ns[i] + added_ns[i], !base_first);
    }
}

static void add_pair(uint32_t number, struct truth base, struct truth new)
{
    worlds_mark(add_boot(BASE, base, 0), BASE, number, number % 2);
    worlds_mark(add_boot(NEW, new, 0), NEW, number, !(number % 2));
}

static enum verdict look_again(double threshold_pct)
{
    comparison.options.threshold_pct = threshold_pct;
    assert_true(worlds_judge_anew(&comparison));
    return comparison.verdict;
}

static const struct difference *first_row(void)
{
    return &comparison.pairs->rows->difference;
}

static void drift_cancels_within_pairs(void **state)
{
    (void)state;
    add_getpid_pairs(5, true);
    assert_int_equal(look_again(5), VERDICT_SLOWER);
    const struct change *change = &first_row()->of[TYPICAL];
    assert_within(change->by.value, 21, 1e-9);
    assert_within(change->by.error, M_SQRT1_2, 1e-9);
    /* t with 4 degrees of freedom, at a tail of 4/30 of 0.005. */
    assert_within(change->least, 21 - 5.6462996, 1e-6);
    assert_true(comparison_is_settled(&comparison));
}

/* At a tail of 4/30 of 0.05 the upper bound is 23.9935 ns, which is 9.9973% of 240. */
static void a_pass_spends_its_share_too(void **state)
{
    (void)state;
    add_getpid_pairs(5, true);
    assert_int_equal(look_again(10), VERDICT_SAME);
    assert_true(comparison_is_settled(&comparison));
    assert_int_equal(look_again(9.99), VERDICT_INCONCLUSIVE);
    assert_false(comparison_is_settled(&comparison));
}

static void all_looks_together_spend_the_error_rates(void **state)
{
    (void)state;
    double alarms = 0, passes = 0;
    for (uint32_t pairs = 1; pairs <= 100000; pairs++) {
        const struct tails tails =
            look_tails((struct look){pairs, 96, look_fewest_pairs(96), false});
        alarms += tails.alarm * 96 * STATISTICS;
        passes += tails.pass;
    }
    assert_true(alarms < 0.01 && alarms > 0.00999);
    assert_true(passes < 0.05 && passes > 0.04999);
}

/* 4^4 and 4^7 are the first powers above 100 and 9,600. */
static void more_rows_need_more_pairs(void **state)
{
    (void)state;
    assert_int_equal(look_fewest_pairs(1), 4);
    assert_int_equal(look_fewest_pairs(96), 7);
}

static void three_pairs_give_no_bounds(void **state)
{
    (void)state;
    add_getpid_pairs(3, true);
    assert_int_equal(look_again(1000), VERDICT_INCONCLUSIVE);
    assert_int_equal(first_row()->doubt, DOUBT_PAIRS);
    assert_within(difference_remedy(first_row()).effort, 1, 0);
    assert_false(comparison_is_settled(&comparison));
}

static void one_order_gives_no_bounds(void **state)
{
    (void)state;
    add_getpid_pairs(5, false);
    assert_int_equal(look_again(5), VERDICT_INCONCLUSIVE);
    assert_int_equal(first_row()->doubt, DOUBT_ORDER);
}

static void a_boot_without_its_partner_moves_no_cost(void **state)
{
    (void)state;
    add_getpid(BASE, 6, 900, true);
    add_getpid_pairs(5, true);
    assert_int_equal(look_again(5), VERDICT_SLOWER);
    assert_within(first_row()->of[TYPICAL].base, 240, 1e-9);
    assert_within(first_row()->of[TYPICAL].least, 21 - 5.6462996, 1e-6);
    assert_int_equal(comparison.pairs->experiment.pairs, 5);
}

/* The standard deviations are 40.620 of 240 and 41.623 of 261, and 1.5811 for the differences. */
static void the_variation_is_what_was_seen(void **state)
{
    (void)state;
    add_getpid_pairs(5, true);
    look_again(5);
    const struct experiment *experiment = &comparison.pairs->experiment;
    assert_within(experiment->between_boots.median_pct, 16.4436, 1e-5);
    assert_within(experiment->within_pairs.median_pct, 0.63064, 1e-4);
}

static void one_pair_settles_what_is_not_timed(void **state)
{
    (void)state;
    add_pair(1, (struct truth){0}, (struct truth){.hpet = true});
    assert_int_equal(look_again(5), VERDICT_FALLBACK);
    assert_true(comparison_is_settled(&comparison));
}

static void one_pair_settles_exact_counts(void **state)
{
    (void)state;
    for (int added = 0; added <= 1; added++) {
        add_pair(1, (struct truth){.exact = true},
                 (struct truth){.exact = true, .added = added, .cases = "getppid"});
        assert_int_equal(look_again(0), added ? VERDICT_SLOWER : VERDICT_SAME);
        assert_true(comparison_is_settled(&comparison));
        comparison_free(&comparison);
        comparison = (struct comparison){0};
    }
}

static void a_row_that_new_lacks_settles_without_a_pass(void **state)
{
    (void)state;
    add_pair(1, (struct truth){0}, (struct truth){0});
    look_again(5);
    assert_false(comparison_is_settled(&comparison));
    comparison.sets[NEW].results->row_count--;
    assert_int_equal(look_again(5), VERDICT_MISSING);
    assert_true(comparison_is_settled(&comparison));
}

static void drift_fails_boots_apart_but_not_in_pairs(void **state)
{
    (void)state;
    const struct world drifting = {.scatter = 0.005, .drift = 0.01};
    struct world_trial trial = {&drifting, .threshold_pct = 5, .floor_ns = 2};
    for (trial.seed = 0; trial.seed < 3; trial.seed++) {
        trial.rise = 0;
        assert_int_equal(worlds_run_apart(&trial, 20), EXIT_FINDING);
        assert_int_equal(worlds_run_paired(&trial, 20).status, EXIT_FINE);
        trial.rise = 0.15;
        const struct world_outcome outcome = worlds_run_paired(&trial, 20);
        assert_int_equal(outcome.status, EXIT_FINDING);
        assert_in_range(outcome.pairs, 7, 15);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(drift_cancels_within_pairs),
        TEST(a_pass_spends_its_share_too),
        TEST(all_looks_together_spend_the_error_rates),
        TEST(more_rows_need_more_pairs),
        TEST(three_pairs_give_no_bounds),
        TEST(one_order_gives_no_bounds),
        TEST(a_boot_without_its_partner_moves_no_cost),
        TEST(the_variation_is_what_was_seen),
        TEST(one_pair_settles_what_is_not_timed),
        TEST(one_pair_settles_exact_counts),
        TEST(a_row_that_new_lacks_settles_without_a_pass),
        TEST(drift_fails_boots_apart_but_not_in_pairs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
