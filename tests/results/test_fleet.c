/* Verdicts on many hosts, which serve as each other's repeats. */
#include "tests/results/comparing.h"

static size_t hosts_with(enum verdict verdict)
{
    size_t count = 0;
    for (size_t i = 0; i < comparison.pair_count; i++)
        count += comparison.pairs[i].verdict == verdict;
    return count;
}

static void a_large_fleet_raises_no_false_alarm(void **state)
{
    (void)state;
    const struct truth truth = {.run_noise = 0.002, .boot_noise = 0.015};
    add_hosts(1, 300, truth, truth);
    assert_int_equal(judge(5), VERDICT_SAME);
}

static void small_fleets_raise_few_false_alarms(void **state)
{
    (void)state;
    const struct truth truth = {.run_noise = 0.002, .boot_noise = 0.015};
    int alarms = 0;
    for (int trial = 0; trial < 50; trial++) {
        add_hosts(1, 8, truth, truth);
        alarms += judge(5) == VERDICT_SLOWER;
        comparison_free(&comparison);
    }
    assert_in_range(alarms, 0, 1);
}

static void a_regressed_host_cannot_hide(void **state)
{
    (void)state;
    static const int sizes[] = {3, 5, 10, 100};
    const struct truth truth = {.run_noise = 0.001, .boot_noise = 0.003};
    struct truth bad = truth;
    bad.slowdown = 0.2;
    for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++) {
        add_hosts(1, 1, truth, bad);
        add_hosts(2, sizes[i], truth, truth);
        judge(5);
        assert_int_equal(comparison.pairs[0].verdict, VERDICT_SLOWER);
        assert_int_equal(hosts_with(VERDICT_SAME), sizes[i] - 1);
        comparison_free(&comparison);
    }
    /* Nor among peers so restless that it does not stand out. */
    const struct truth restless = {.run_noise = 0.001, .boot_noise = 0.06};
    add_hosts(1, 1, truth, bad);
    add_hosts(2, 200, restless, restless);
    judge(5);
    assert_int_equal(comparison.pairs[0].counts[VERDICT_INCONCLUSIVE] > 40, true);
}

static void half_a_fleet_regresses(void **state)
{
    (void)state;
    const struct truth truth = {.run_noise = 0.001, .boot_noise = 0.005};
    struct truth bad = truth;
    bad.entry_cycles = 150;
    add_hosts(1, 20, truth, bad);
    add_hosts(21, 40, truth, truth);
    judge(5);
    for (size_t i = 0; i < 40; i++)
        assert_int_equal(comparison.pairs[i].verdict, i < 20 ? VERDICT_SLOWER : VERDICT_SAME);
}

static void peers_find_what_no_single_host_can(void **state)
{
    (void)state;
    const struct truth truth = {.run_noise = 0.01};
    const struct truth bad = {.run_noise = 0.01, .slowdown = 0.07, .cases = "getppid"};
    add_hosts(1, 40, truth, bad);
    judge(5);
    assert_int_equal(hosts_with(VERDICT_SLOWER), 40);
}

static void a_host_with_a_change_of_its_own_gets_its_models_scatter(void **state)
{
    (void)state;
    const struct truth truth = {.run_noise = 0.001, .boot_noise = 0.03};
    add_hosts(1, 50, truth, truth);
    meta_set(comparison.sets[NEW].results, "cpu.microcode", "0x2");
    judge(5);
    assert_int_equal(comparison.pairs[0].verdict, VERDICT_INCONCLUSIVE);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_large_fleet_raises_no_false_alarm),
        TEST(small_fleets_raise_few_false_alarms),
        TEST(a_regressed_host_cannot_hide),
        TEST(half_a_fleet_regresses),
        TEST(peers_find_what_no_single_host_can),
        TEST(a_host_with_a_change_of_its_own_gets_its_models_scatter),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
