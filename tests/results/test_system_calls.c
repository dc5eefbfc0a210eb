/* What the system calls of one comparison say of each other: neighbours, and a shift of entry. */
#include "tests/unit.h"

#include <glib.h>

#include "results/stats/neighbours.h"
#include "results/stats/shift.h"
#include "tests/support/synthetic.h"

enum { MOST_CALLS = 40 };

/* One call rose by `own` percent, and so many others by exactly `others`. The margin is 1%. */
static enum verdict among_with_error(size_t count, double others, double own, double own_error)
{
    struct difference other = synthetic_difference(others, 0.7, 1), *all[MOST_CALLS];
    for (size_t i = 0; i < count; i++)
        all[i] = &other;
    struct difference difference = synthetic_difference(own, own_error, 1);
    assert_int_equal(difference.verdict, VERDICT_INCONCLUSIVE);
    all[count] = &difference;
    neighbours_judge(all, count + 1, 100);
    return difference.verdict;
}

static enum verdict among(size_t count, double others, double own)
{
    return among_with_error(count, others, own, 0.7);
}

/* How many calls share a shift, if they rose by these percentages and user space by `user`. */
static size_t shifted(const double *rises, size_t count, double user)
{
    g_autofree struct difference *differences = g_new(struct difference, count);
    struct shift_row rows[MOST_CALLS];
    bool explained;
    for (size_t i = 0; i < count; i++) {
        differences[i] = synthetic_difference(rises[i], 0.3, 5);
        rows[i] = (struct shift_row){&differences[i], differences[i].verdict, &explained};
    }
    return shift_find(rows, count, user / 100).rows;
}

static void a_handful_of_neighbours_convicts_no_call(void **state)
{
    (void)state;
    assert_int_equal(among(6, 0, 3), VERDICT_INCONCLUSIVE);
    assert_int_equal(among(10, 0, 3), VERDICT_SLOWER);
}

static void neighbours_that_agree_by_chance_convict_no_call_at_the_margin(void **state)
{
    (void)state;
    assert_int_equal(among(30, 0, 1.2), VERDICT_INCONCLUSIVE);
    assert_int_equal(among(30, 0, 1.6), VERDICT_SLOWER);
}

static void a_fall_of_the_neighbours_counts_against_a_call_as_noise_can_cause_it(void **state)
{
    (void)state;
    assert_int_equal(among(10, -0.8, 1.3), VERDICT_SLOWER);
}

static void a_real_gain_in_the_neighbours_convicts_no_unsteady_call(void **state)
{
    (void)state;
    assert_int_equal(among_with_error(10, -10, 1.3, 1.2), VERDICT_INCONCLUSIVE);
    assert_int_equal(among(30, -10, 1.1), VERDICT_INCONCLUSIVE);
}

static void a_mean_that_rose_above_its_neighbours_convicts(void **state)
{
    (void)state;
    struct difference other = synthetic_difference(0, 0.7, 1);
    other.of[MEAN] = other.of[TYPICAL];
    struct difference *all[11];
    for (size_t i = 0; i < G_N_ELEMENTS(all); i++)
        all[i] = &other;
    struct difference own = other;
    own.of[MEAN] = synthetic_difference(3, 0.7, 1).of[TYPICAL];
    difference_decide(&own);
    assert_int_equal(own.verdict, VERDICT_INCONCLUSIVE);
    all[0] = &own;
    neighbours_judge(all, G_N_ELEMENTS(all), 100);
    assert_int_equal(own.verdict, VERDICT_SLOWER);
    assert_true(own.by_mean);
}

static void three_calls_make_no_shift_of_entry(void **state)
{
    (void)state;
    static const double rises[] = {20, 21, 19, 20};
    assert_int_equal(shifted(rises, 3, 0), 0);
    assert_int_equal(shifted(rises, 4, 0), 4);
}

static void calls_share_a_shift_only_if_they_rose_by_like_amounts(void **state)
{
    (void)state;
    assert_int_equal(shifted((double[]){17, 19, 20, 22, 24, 60}, 6, 0), 5);
    assert_int_equal(shifted((double[]){8, 12, 20, 35, 60, 90}, 6, 0), 0);
}

static void entry_is_not_blamed_when_user_space_slowed_too(void **state)
{
    (void)state;
    static const double rises[] = {20, 21, 19, 20};
    assert_int_equal(shifted(rises, 4, 18), 0);
    assert_int_equal(shifted(rises, 4, 3), 4);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_handful_of_neighbours_convicts_no_call),
        cmocka_unit_test(neighbours_that_agree_by_chance_convict_no_call_at_the_margin),
        cmocka_unit_test(a_fall_of_the_neighbours_counts_against_a_call_as_noise_can_cause_it),
        cmocka_unit_test(a_real_gain_in_the_neighbours_convicts_no_unsteady_call),
        cmocka_unit_test(a_mean_that_rose_above_its_neighbours_convicts),
        cmocka_unit_test(three_calls_make_no_shift_of_entry),
        cmocka_unit_test(calls_share_a_shift_only_if_they_rose_by_like_amounts),
        cmocka_unit_test(entry_is_not_blamed_when_user_space_slowed_too),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
