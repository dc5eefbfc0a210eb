/* The cost of a call amid work, from made-up batches whose truth is known. */
#include "tests/unit.h"

#include "results/analysis/pair.h"
#include "results/meta.h"
#include "results/stats/dataset.h"
#include "results/stats/needs.h"
#include "results/summary.h"
#include "tests/support/synthetic.h"
#include "util/random.h"

enum { PLAIN, AMID, WORKERS = 120, BATCHES = 16, CALLS = 4 };
static const double cycle_ns = 0.3, work_ns = 6000;

struct costs {
    double hot_ns, amid_ns;
    double every_eighth_ns; /* what one call in eight costs more, amid the work */
    double interrupted;     /* the share of a batch's halves that take 10 us more */
    double sibling_share;   /* of the workers */
};

static uint64_t seed = 1;

static double half_ns(const struct costs *truth, double ns)
{
    const bool interrupted = random_below(&seed, 1000) < 1000 * truth->interrupted;
    return CALLS * ns * (1 + 0.001 * synthetic_normal(&seed)) + 10000 * interrupted;
}

/* The work differs by 5% from worker to worker, as memory layouts make it. */
static void visit(struct result *result, const struct costs *truth, uint32_t row, uint32_t worker)
{
    const double slowed = worker % 10 < 10 * truth->sibling_share ? 2 : 1;
    const struct witness seen = {cycle_ns, 43 * slowed * cycle_ns, 47 * slowed * cycle_ns,
                                 6 * cycle_ns};
    const double work = row == AMID ? work_ns * slowed * (1 + 0.05 * synthetic_normal(&seed)) : 0;
    for (uint32_t i = 0; i < BATCHES; i++) {
        const double dear = i % 8 == 0 ? truth->every_eighth_ns * 8 : 0;
        const double call = slowed * (row == AMID ? truth->amid_ns + dear : truth->hot_ns);
        summary_add(result, &(struct sample){row, 2 * worker + row, .calls = CALLS,
                                             .start_us = 1e4 * (2 * worker + row) + 50 * i,
                                             .elapsed_ns = half_ns(truth, work + call),
                                             .work_ns = row == AMID ? half_ns(truth, work) : 0,
                                             .before = seen, .after = seen});
    }
}

static struct result measure(struct costs truth)
{
    struct result result = {.folder = "simulated"};
    meta_set(&result, "method", "adaptive");
    meta_set(&result, "method.revision", "%d", METHOD_REVISION);
    meta_set(&result, "cpu.model", "Simulated CPU");
    meta_set(&result, "cycles.source", "witness");
    const struct key plain = key_usual("getppid", "libc");
    const struct key amid = key_with(plain, AXIS_CONDITION, "working-set=4M");
    row_set_entry(result_add_row(&result, &plain), ENTRY_KERNEL);
    row_set_entry(result_add_row(&result, &amid), ENTRY_KERNEL);
    for (uint32_t worker = 0; worker < WORKERS; worker++)
        for (uint32_t row = PLAIN; row <= AMID; row++)
            visit(&result, &truth, row, worker);
    summary_fill(&result);
    return result;
}

static void the_work_is_taken_off_and_the_rest_is_added_to_plain(void **state)
{
    (void)state;
    struct result result = measure((struct costs){460, .amid_ns = 1660, .interrupted = 0.05});
    const struct figures *of = &result.rows[AMID].figures;
    assert_within(of->ns.value, 1660, 0.002);
    assert_within(of->cycles.value, 1660 / cycle_ns, 0.002);
    assert_within(of->ns_mean.value, 1660, 0.003);
    assert_within(of->added.ns.value, 1200, 0.003);
    assert_true(estimate_half_width(of->ns_mean) < 10);
    assert_int_equal(needs_of(&result.dataset->series[AMID], 0), 0);
    result_free(&result);
}

static void a_call_that_costs_nothing_adds_nothing_and_is_never_below_zero(void **state)
{
    (void)state;
    int zeros = 0;
    for (int i = 0; i < 20; i++) {
        struct result result = measure((struct costs){0.3, 0, .sibling_share = 0.3});
        const struct figures *of = &result.rows[AMID].figures;
        assert_int_equal(result.rows[AMID].quality, QUALITY_QUIET);
        assert_true(of->ns.value >= 0 && of->ns.lo == 0 && of->ns.hi < 5 && of->ns_all >= 0);
        assert_within(of->cycles.value * cycle_ns, of->ns.value, 1e-4);
        assert_true(of->added.ns.lo < 0 && of->added.ns.hi > 0);
        zeros += of->ns.value == 0;
        result_free(&result);
    }
    assert_in_range(zeros, 3, 17);
}

static void a_cost_that_comes_every_few_batches_shows_in_the_mean(void **state)
{
    (void)state;
    struct result result = measure((struct costs){50, 100, .every_eighth_ns = 50});
    assert_within(result.rows[AMID].figures.ns.value, 100, 0.03);
    assert_within(result.rows[AMID].figures.ns_mean.value, 150, 0.03);
    result_free(&result);
}

static enum verdict verdict_amid(const struct result *base, const struct result *new)
{
    struct pair pair = pair_compare((struct subset){&base, 1}, (struct subset){&new, 1},
                                    &(struct pair_options){5, .floor_ns = 10});
    const enum verdict verdict = pair_find(&pair, base->rows[AMID].key)->verdict;
    pair_free(&pair);
    return verdict;
}

static void compare_finds_what_only_the_work_pays_and_takes_zero_for_a_cost(void **state)
{
    (void)state;
    struct result base = measure((struct costs){460, .amid_ns = 1000}),
                  same = measure((struct costs){460, .amid_ns = 1000});
    struct result slower = measure((struct costs){460, .amid_ns = 1100});
    struct result zero = measure((struct costs){460, .amid_ns = -5});
    assert_int_equal(verdict_amid(&base, &same), VERDICT_SAME);
    assert_int_equal(verdict_amid(&base, &slower), VERDICT_SLOWER);
    assert_true(zero.rows[AMID].figures.ns.value == 0);
    assert_int_equal(verdict_amid(&zero, &zero), VERDICT_SAME);
    assert_int_equal(verdict_amid(&zero, &base), VERDICT_SLOWER);
    struct result *all[] = {&base, &same, &slower, &zero};
    for (size_t i = 0; i < G_N_ELEMENTS(all); i++)
        result_free(all[i]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_work_is_taken_off_and_the_rest_is_added_to_plain),
        cmocka_unit_test(a_call_that_costs_nothing_adds_nothing_and_is_never_below_zero),
        cmocka_unit_test(a_cost_that_comes_every_few_batches_shows_in_the_mean),
        cmocka_unit_test(compare_finds_what_only_the_work_pays_and_takes_zero_for_a_cost),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
