/* The statistics of compare: against values from SciPy, and on seeded data of known truth. */
#include "tests/results/comparing.h"

#include "results/stats/student.h"

#define assert_near(value, expected) assert_within(value, expected, 1e-5)

/* A boot with getpid alone, in ns. */
static struct result *add_getpid(int side, double ns, double reach, double dof)
{
    struct result result = {.folder = "getpid"};
    const struct key key = key_usual("getpid", "syscall");
    struct row *row = result_add_row(&result, &key);
    row->quality = QUALITY_QUIET;
    row->figures.ns = estimate_within(ns, ns - reach, ns + reach);
    row->figures.dof = dof;
    return add_run(side, result, 0);
}

/* How many of `trials` comparisons end in each verdict. */
struct outcomes {
    int of[VERDICT_COUNT];
};

static struct outcomes try_boots(struct truth base, struct truth new, int boots, double threshold,
                                 int trials)
{
    struct outcomes outcomes = {{0}};
    for (int trial = 0; trial < trials; trial++) {
        for (int i = 0; i < boots; i++) {
            add_boot(BASE, base, 0);
            add_boot(NEW, new, 0);
        }
        outcomes.of[judge(threshold)]++;
        comparison_free(&comparison);
    }
    return outcomes;
}

static void student_matches_scipy(void **state)
{
    (void)state;
    assert_near(student_critical(0.025, 19), 2.0930240544);
    assert_near(student_critical(0.025, 1), 12.706204736);
    assert_near(student_critical(2.5e-4, 7.56), 5.8276087979);
    assert_near(student_critical(2.5e-8, 2), 4472.1357873);
    assert_near(student_critical(2.5e-8, 38), 6.7727623618);
    assert_near(student_critical(0.025, 38), 2.0243941639);
    assert_near(student_critical(0.025, INFINITY), 1.9599639845);
}

static void two_runs_combine_by_welch(void **state)
{
    (void)state;
    add_getpid(BASE, 200, 2, 9);
    add_getpid(NEW, 230, 5, 19);
    assert_int_equal(judge(5), VERDICT_SLOWER);
    const struct compared *row = comparison.pairs->rows;
    assert_near(row->difference.of[TYPICAL].by.error, 2.5472415605);
    assert_near(compared_change(row, TYPICAL).lo, 30 - 5.2619675966);

    const struct rules rules = {.threshold = 0.05, .rows_judged = 100};
    struct pair pair =
        pair_match(comparison.pairs->side[BASE].runs, comparison.pairs->side[NEW].runs);
    const struct difference among_many = difference_between(
        &pair.matched->side[BASE].pooled, &pair.matched->side[NEW].pooled, &rules);
    pair_free(&pair);
    assert_near(among_many.of[TYPICAL].most, 30 + 10.268215357);
}

static void the_boot_is_the_unit(void **state)
{
    (void)state;
    static const double base[] = {600, 612, 594}, new[] = {700, 690, 730};
    for (size_t i = 0; i < G_N_ELEMENTS(base); i++) {
        add_getpid(BASE, base[i], 0.1, 19);
        add_getpid(NEW, new[i], 0.1, 19);
    }
    /* Three runs of a fourth boot count once, as 606. */
    for (int i = -1; i <= 1; i++)
        meta_set(add_getpid(BASE, 606 + i, 0.1, 19), "boot_hash", "fourth");
    assert_int_equal(judge(5), VERDICT_SLOWER);
    assert_int_equal(comparison.pairs->side[BASE].boots.count, 4);
    const struct estimate change = compared_change(comparison.pairs->rows, TYPICAL);
    assert_near(change.value, 103.66666667);
    assert_near(change.hi - change.value, 46.512092248);
}

static void a_lone_boot_varies_as_the_others_do(void **state)
{
    (void)state;
    for (int i = -2; i <= 2; i++)
        add_getpid(BASE, 600 + 15 * i, 0.1, 19);
    add_getpid(NEW, 680, 0.1, 19);
    assert_int_equal(judge(5), VERDICT_INCONCLUSIVE);
}

static void the_whole_interval_decides(void **state)
{
    (void)state;
    static const struct {
        double base, new, reach;
        enum verdict verdict;
    } cases[] = {
        {200, 212, 1, VERDICT_SLOWER},       {200, 211, 1, VERDICT_INCONCLUSIVE},
        {200, 209, 1, VERDICT_INCONCLUSIVE}, {200, 208, 1, VERDICT_SAME},
        {200, 200, 8, VERDICT_SAME}, /* a pass asks only about a rise */
        {200, 200, 9, VERDICT_INCONCLUSIVE}, {200, 191, 1, VERDICT_SAME},
        {200, 150, 30, VERDICT_SAME},        {200, 188, 1, VERDICT_FASTER},
        {3, 4.5, 0.1, VERDICT_SAME},         {3, 5.5, 0.1, VERDICT_SLOWER},
        {200, 0, 0, VERDICT_INCONCLUSIVE}, /* no call takes no time */
        {0, 0, 0, VERDICT_INCONCLUSIVE},     {200, 210.5, NAN, VERDICT_SLOWER},
        {200, 209.5, NAN, VERDICT_SAME},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        add_getpid(BASE, cases[i].base, cases[i].reach, NAN);
        add_getpid(NEW, cases[i].new, cases[i].reach, NAN);
        assert_string_equal(verdict_name(judge(5)), verdict_name(cases[i].verdict));
        comparison_free(&comparison);
    }
}

static void a_large_ratio_carries_the_error_of_its_base(void **state)
{
    (void)state;
    add_getpid(BASE, 20, 0.2, NAN);
    add_getpid(NEW, 1000, 0, NAN);
    judge(5);
    /* 1000 / 20.2 to 1000 / 19.8 is 50 times, give or take a half. */
    const struct estimate percent = compared_percent(comparison.pairs->rows, TYPICAL);
    assert_near(percent.value, 4900);
    assert_true(fabs(percent.hi - percent.value - 50) < 1);
}

static void intervals_hold_for_all_rows_together(void **state)
{
    (void)state;
    const struct truth truth = {.run_noise = 0.003};
    int trials_with_a_miss = 0;
    for (int trial = 0; trial < 400; trial++) {
        add_hosts(0, 0, truth, truth);
        /* With no margin, no row is `same`, for which the plain interval would do. */
        comparison.options = (struct pair_options){0};
        assert_true(comparison_judge(&comparison));
        bool miss = false;
        for (size_t i = 0; i < comparison.pairs->row_count; i++) {
            const struct estimate change = compared_change(&comparison.pairs->rows[i], TYPICAL);
            miss |= change.lo > 0 || change.hi < 0;
        }
        trials_with_a_miss += miss;
        comparison_free(&comparison);
    }
    assert_in_range(trials_with_a_miss, 8, 32); /* 20 are expected */
}

static void small_slowdowns_and_stalls_are_found(void **state)
{
    (void)state;
    const struct truth base = {.run_noise = 0.001};
    const struct truth slower = {.run_noise = 0.001, .slowdown = 0.02, .cases = "getppid"};
    assert_in_range(try_boots(base, slower, 1, 1, 50).of[VERDICT_SLOWER], 48, 50);
    const struct truth stalling = {.run_noise = 0.001, .stall = 0.5, .cases = "gettimeofday"};
    assert_int_equal(try_boots(base, stalling, 1, 5, 50).of[VERDICT_SLOWER], 50);
}

static void an_unsure_stall_is_never_same(void **state)
{
    (void)state;
    add_getpid(BASE, 100, 0.1, 19)->rows->figures.ns_mean = estimate_within(100, 99, 101);
    add_getpid(NEW, 100, 0.1, 19)->rows->figures.ns_mean = estimate_within(150, 90, 210);
    assert_int_equal(judge(5), VERDICT_INCONCLUSIVE);
    assert_int_equal(comparison.pairs->rows->difference.doubt, DOUBT_STALL);
}

static void set_cycles(struct row *row, double factor, double reach)
{
    const double cycles = row->figures.cycles.value * factor;
    row->figures.cycles = estimate_within(cycles, cycles * (1 - reach), cycles * (1 + reach));
    row->figures.cycles_mean = row->figures.cycles;
}

/* Every interval is 1.5% wide, as when the host moves all system calls together. */
static enum verdict getppid_among_others(double all, double own, double own_reach)
{
    add_hosts(0, 0, (struct truth){0}, (struct truth){0});
    const struct key getppid = key_usual("getppid", "libc");
    for (int side = 0; side < SIDES; side++) {
        struct result *result = comparison.sets[side].results;
        for (struct row *row = result->rows; row < result->rows + result->row_count; row++) {
            const bool planted = side == NEW && key_equal(&row->key, &getppid);
            const bool moved = side == NEW && row->entry == ENTRY_KERNEL;
            set_cycles(row, 1 + moved * all + planted * own, planted ? own_reach : 0.015);
        }
    }
    judge(1);
    const struct compared *row = comparison.pairs->rows;
    while (!key_equal(&row->row->key, &getppid))
        row++;
    const enum verdict verdict = row->verdict;
    comparison_free(&comparison);
    return verdict;
}

static void one_system_call_is_found_rising_above_the_others(void **state)
{
    (void)state;
    assert_int_equal(getppid_among_others(0, 0.02, 0.015), VERDICT_SLOWER);
    assert_int_equal(getppid_among_others(0.01, 0.02, 0.015), VERDICT_SLOWER);
    assert_int_equal(getppid_among_others(-0.008, 0.02, 0.015), VERDICT_SLOWER);
    /* Not when all rose, when only the others fell, or when it is unsteady itself. */
    assert_int_equal(getppid_among_others(0.02, 0, 0.015), VERDICT_INCONCLUSIVE);
    assert_int_equal(getppid_among_others(-0.02, 0.02, 0.015), VERDICT_INCONCLUSIVE);
    assert_int_equal(getppid_among_others(0, 0.02, 0.03), VERDICT_INCONCLUSIVE);
}

/* NEW's core runs a fifth faster, so a device that takes the same time takes more cycles. */
static void a_device_is_judged_by_time(void **state)
{
    (void)state;
    add_hosts(0, 0, (struct truth){0}, (struct truth){0});
    for (int side = 0; side < SIDES; side++)
        comparison.sets[side].results->rows->traits.flags |= TRAIT_DEVICE;
    set_cycles(comparison.sets[NEW].results->rows, 1.2, 0.015);
    judge(5);
    assert_int_equal(comparison.pairs->rows[0].difference.unit, UNIT_NS);
    assert_int_not_equal(comparison.pairs->rows[0].verdict, VERDICT_SLOWER);
    assert_int_equal(comparison.pairs->rows[1].difference.unit, UNIT_CYCLES);
}

static enum verdict with_means(struct estimate mean, struct estimate stall_pct)
{
    struct figures *base = &add_getpid(BASE, 100, 0.1, 19)->rows->figures;
    base->ns_mean = estimate_within(100, 99, 101);
    base->stall_pct = estimate_within(0, -1, 1);
    struct figures *new = &add_getpid(NEW, 100, 0.1, 19)->rows->figures;
    new->ns_mean = mean;
    new->stall_pct = stall_pct;
    const enum verdict verdict = judge(5);
    comparison_free(&comparison);
    return verdict;
}

static void in_an_old_summary_stalls_in_all_batches_outweigh_a_few_quiet_ones(void **state)
{
    (void)state;
    const struct estimate calm = estimate_within(100, 99, 101),
                          interrupted = estimate_within(150, 90, 210),
                          none = estimate_within(0, -1, 1);
    assert_int_equal(with_means(interrupted, none), VERDICT_SAME);
    assert_int_equal(with_means(calm, estimate_within(50, 40, 60)), VERDICT_SLOWER);
    assert_int_equal(with_means(calm, estimate_within(50, -10, 110)), VERDICT_INCONCLUSIVE);
    assert_int_equal(with_means(estimate_within(150, 140, 160), none), VERDICT_INCONCLUSIVE);
}

static void noise_loosens_one_bound_of_its_own_side(void **state)
{
    (void)state;
    static const struct {
        double ns;
        int noisy;
        enum verdict verdict;
    } cases[] = {{100, NEW, VERDICT_SAME},          {286, NEW, VERDICT_INCONCLUSIVE},
                 {400, NEW, VERDICT_SLOWER},        {90, NEW, VERDICT_FASTER},
                 {100, BASE, VERDICT_INCONCLUSIVE}, {60, BASE, VERDICT_INCONCLUSIVE},
                 {110, BASE, VERDICT_SLOWER},       {20, BASE, VERDICT_FASTER}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        add_getpid(BASE, 100, 0.1, 19);
        add_getpid(NEW, cases[i].ns, 0.1, 19);
        comparison.sets[cases[i].noisy].results->rows->quality = QUALITY_NOISY;
        assert_string_equal(verdict_name(judge(5)), verdict_name(cases[i].verdict));
        comparison_free(&comparison);
    }
}

static enum verdict by_means(struct estimate base_mean, struct estimate new_mean, double workers)
{
    struct figures *base = &add_getpid(BASE, 100, 0.1, 19)->rows->figures;
    struct figures *new = &add_getpid(NEW, 100, 0.1, 19)->rows->figures;
    base->ns_mean = base_mean;
    new->ns_mean = new_mean;
    base->workers = new->workers = workers;
    const enum verdict verdict = judge(5);
    comparison_free(&comparison);
    return verdict;
}

static void a_pass_needs_the_upper_bound_of_the_mean_under_the_margin(void **state)
{
    (void)state;
    const struct estimate calm = estimate_within(100, 99, 101),
                          unsure = estimate_within(112, 92, 132);
    assert_int_equal(by_means(calm, estimate_within(103, 97, 109), 60), VERDICT_INCONCLUSIVE);
    assert_int_equal(by_means(unsure, estimate_within(110, 109, 111), 60), VERDICT_INCONCLUSIVE);
    assert_int_equal(by_means(unsure, calm, 60), VERDICT_SAME);
    /* 35 workers miss one in ten that pays double in one run of forty. */
    assert_int_equal(by_means(calm, calm, 35), VERDICT_INCONCLUSIVE);
    assert_int_equal(by_means(calm, calm, 45), VERDICT_SAME);
}

static void another_revision_convicts_only_beyond_what_it_explains(void **state)
{
    (void)state;
    static const struct {
        double base, new;
        enum verdict verdict;
    } cases[] = {{400, 416, VERDICT_SAME},   {400, 436, VERDICT_INCONCLUSIVE},
                 {400, 444, VERDICT_SLOWER}, {4, 7.5, VERDICT_INCONCLUSIVE},
                 {4, 8.5, VERDICT_SLOWER},   {7.5, 4, VERDICT_SAME}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        add_getpid(BASE, cases[i].base, 0.1, 19)->rows->revision = 1;
        add_getpid(NEW, cases[i].new, 0.1, 19)->rows->revision = 2;
        assert_string_equal(verdict_name(judge(5)), verdict_name(cases[i].verdict));
        if (cases[i].verdict == VERDICT_INCONCLUSIVE)
            assert_int_equal(comparison.pairs->rows->difference.doubt, DOUBT_REVISION);
        comparison_free(&comparison);
    }
}

static void revisions_never_pool(void **state)
{
    (void)state;
    add_getpid(BASE, 400, 0.1, 19);
    meta_set(add_getpid(BASE, 400, 0.1, 19), "method.revision", "2");
    add_getpid(NEW, 400, 0.1, 19);
    assert_false(comparison_judge(&comparison));
    assert_non_null(strstr(fail_message(), "method.revision is '2'"));
}

static void kernel_entry_is_judged_once(void **state)
{
    (void)state;
    assert_int_equal(getppid_among_others(0.034, 0, 0.015), VERDICT_SLOWER);
    assert_int_equal(getppid_among_others(0.029, 0, 0.015), VERDICT_INCONCLUSIVE);
}

static void a_halved_reorder_window_means_a_sibling(void **state)
{
    (void)state;
    add_getpid(BASE, 1000, 1, 19)->rows->figures.window_floor = 93;
    add_getpid(NEW, 1480, 1, 19)->rows->figures.window_floor = 126;
    for (int side = 0; side < SIDES; side++)
        meta_set(comparison.sets[side].results, "cpu.model", "Skylake");
    assert_int_equal(judge(5), VERDICT_INCONCLUSIVE);
    assert_int_equal(comparison.pairs->rows->difference.doubt, DOUBT_FLOORS);
}

static void a_cpu_time_clock_of_revision_1_beside_a_busy_task_is_not_convicted(void **state)
{
    (void)state;
    add_hosts(0, 0, (struct truth){0},
              (struct truth){.slowdown = 0.17, .cases = "*-gettime-*cputime"});
    assert_int_equal(judge(5), VERDICT_SLOWER);
    comparison_free(&comparison);
    add_hosts(0, 0, (struct truth){0},
              (struct truth){.slowdown = 0.17, .cases = "*-gettime-*cputime"});
    const struct result *new = comparison.sets[NEW].results;
    for (size_t i = 0; i < new->row_count; i++) {
        new->rows[i].figures.taken_share = 0.4;
        new->rows[i].revision = comparison.sets[BASE].results->rows[i].revision = 1;
    }
    assert_int_equal(judge(5), VERDICT_INCONCLUSIVE);
    assert_int_equal(comparison.pairs->counts[VERDICT_INCONCLUSIVE], 6);
}

static void several_boots_absorb_boot_noise(void **state)
{
    (void)state;
    const struct truth restless = {.run_noise = 0.001, .boot_noise = 0.04};
    assert_in_range(try_boots(restless, restless, 1, 5, 20).of[VERDICT_SLOWER], 19, 20);
    for (int boots = 2; boots <= 4; boots++)
        assert_in_range(try_boots(restless, restless, boots, 5, 100).of[VERDICT_SLOWER], 0, 1);

    const struct truth steady = {.run_noise = 0.001, .boot_noise = 0.003};
    const struct truth slower = {
        .run_noise = 0.001, .boot_noise = 0.003, .slowdown = 0.1, .cases = "getpid"};
    assert_in_range(try_boots(steady, steady, 3, 5, 30).of[VERDICT_SAME], 28, 30);
    assert_in_range(try_boots(steady, slower, 2, 5, 30).of[VERDICT_SLOWER], 28, 30);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(student_matches_scipy),
        TEST(two_runs_combine_by_welch),
        TEST(the_boot_is_the_unit),
        TEST(a_lone_boot_varies_as_the_others_do),
        TEST(the_whole_interval_decides),
        TEST(a_large_ratio_carries_the_error_of_its_base),
        TEST(intervals_hold_for_all_rows_together),
        TEST(small_slowdowns_and_stalls_are_found),
        TEST(an_unsure_stall_is_never_same),
        TEST(one_system_call_is_found_rising_above_the_others),
        TEST(a_device_is_judged_by_time),
        TEST(in_an_old_summary_stalls_in_all_batches_outweigh_a_few_quiet_ones),
        TEST(noise_loosens_one_bound_of_its_own_side),
        TEST(a_pass_needs_the_upper_bound_of_the_mean_under_the_margin),
        TEST(another_revision_convicts_only_beyond_what_it_explains),
        TEST(revisions_never_pool),
        TEST(kernel_entry_is_judged_once),
        TEST(a_halved_reorder_window_means_a_sibling),
        TEST(a_cpu_time_clock_of_revision_1_beside_a_busy_task_is_not_convicted),
        TEST(several_boots_absorb_boot_noise),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
