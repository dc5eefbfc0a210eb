/* What hosts that went through one change say of each other's system call. The margin is 5%. */
#include "tests/unit.h"

#include <glib.h>

#include "results/stats/cohort.h"
#include "tests/support/synthetic.h"

struct hosts {
    size_t count;
    double first;           /* the change of the first host, in percent, */
    double others, scatter; /* and of the others, which lie up to so far above and below */
    double error;           /* of each run */
};

static enum verdict first_of(struct hosts hosts)
{
    g_autofree struct difference *differences = g_new(struct difference, hosts.count);
    g_autofree struct cohort_member *members = g_new(struct cohort_member, hosts.count);
    for (size_t i = 0; i < hosts.count; i++) {
        const double other = hosts.others + hosts.scatter * sin((double)i * 2);
        differences[i] = synthetic_difference(i ? other : hosts.first, hosts.error, 5);
        members[i] = (struct cohort_member){&differences[i], true};
    }
    cohort_judge(members, hosts.count, 100, true);
    return differences->verdict;
}

static void two_hosts_are_no_cohort(void **state)
{
    (void)state;
    assert_int_equal(first_of((struct hosts){2, 8.5, 8.5, 0, 0.9}), VERDICT_INCONCLUSIVE);
    assert_int_equal(first_of((struct hosts){3, 8.5, 8.5, 0, 0.9}), VERDICT_SLOWER);
}

static void a_few_hosts_may_scatter_more_than_they_show(void **state)
{
    (void)state;
    assert_int_equal(first_of((struct hosts){5, 11, 0, 1.2, 0.2}), VERDICT_INCONCLUSIVE);
    assert_int_equal(first_of((struct hosts){200, 11, 0, 1.2, 0.2}), VERDICT_SLOWER);
}

static void restless_peers_excuse_a_moderate_rise_but_not_a_large_one(void **state)
{
    (void)state;
    assert_int_equal(first_of((struct hosts){200, 10, 0, 10, 0.2}), VERDICT_SAME);
    assert_int_equal(first_of((struct hosts){200, 18, 0, 10, 0.2}), VERDICT_INCONCLUSIVE);
}

static void a_host_that_hardly_moved_is_not_blamed_with_its_cohort(void **state)
{
    (void)state;
    assert_int_equal(first_of((struct hosts){200, 4, 8, 4, 0.2}), VERDICT_SLOWER);
    assert_int_equal(first_of((struct hosts){200, 1, 8, 4, 0.2}), VERDICT_SAME);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(two_hosts_are_no_cohort),
        cmocka_unit_test(a_few_hosts_may_scatter_more_than_they_show),
        cmocka_unit_test(restless_peers_excuse_a_moderate_rise_but_not_a_large_one),
        cmocka_unit_test(a_host_that_hardly_moved_is_not_blamed_with_its_cohort),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
