/* What one visit makes of single odd batches. The others are as getppid's were on Zen 5. */
#include "tests/unit.h"

#include "results/stats/visit.h"

enum { BATCHES = 52, CALLS = 96, USUAL_NS = 15000, ODD = 20, SLICE_NS = 3000000 };
/* A stall of this length adds a tenth to the visit. */
enum { STALL_NS = BATCHES * USUAL_NS / 10 };

static const struct witness free_core = {0.2748, 10.2, 13.0, 1.7};
static struct sample batches[BATCHES];
static struct visit_time spent;

static void make_usual(void)
{
    for (size_t i = 0; i < BATCHES; i++)
        batches[i] = (struct sample){
            .calls = CALLS, .elapsed_ns = USUAL_NS, .before = free_core, .after = free_core};
}

static void preempt_odd_batch(double further_ns)
{
    batches[ODD].preempted = 1;
    batches[ODD].taken_ns = SLICE_NS;
    batches[ODD].elapsed_ns += SLICE_NS + further_ns;
}

static struct visit visit(void)
{
    const struct sample *all[BATCHES];
    for (size_t i = 0; i < BATCHES; i++)
        all[i] = &batches[i];
    spent = (struct visit_time){0};
    return visit_of(&(struct samples){all, BATCHES}, &spent);
}

static void a_stall_counts_even_if_the_clock_changed_meanwhile(void **state)
{
    (void)state;
    make_usual();
    batches[ODD].elapsed_ns += STALL_NS;
    batches[ODD].after.cycle_ns = batches[ODD + 1].before.cycle_ns = 0.2815;
    assert_within(visit().level[UNIT_NS], 156.25, 1e-6);
    assert_within(visit().excess, 0.1, 1e-4);
}

static void a_batch_that_a_sibling_doubled_is_no_stall(void **state)
{
    (void)state;
    make_usual();
    batches[ODD].elapsed_ns *= 2;
    batches[ODD].after.width_ns = batches[ODD + 1].before.width_ns = 17.6;
    assert_true(fabsf(visit().excess) < 1e-6);
}

static void a_change_of_level_counts_in_the_level_and_is_no_stall(void **state)
{
    (void)state;
    make_usual();
    for (size_t i = 0; i < BATCHES / 4; i++)
        batches[ODD + i].elapsed_ns *= 1.4;
    assert_within(visit().level[UNIT_NS], 1.1 * 156.25, 1e-6);
    assert_true(fabsf(visit().excess) < 1e-6);
}

static void a_stall_of_two_batches_is_no_change_of_level(void **state)
{
    (void)state;
    make_usual();
    batches[0].elapsed_ns += STALL_NS / 2.0;
    batches[1].elapsed_ns += STALL_NS / 2.0;
    assert_within(visit().level[UNIT_NS], 156.25, 1e-6);
    assert_within(visit().excess, 0.1, 1e-4);
}

static void stalls_in_every_third_batch_all_count(void **state)
{
    (void)state;
    make_usual();
    for (size_t i = 0; i < BATCHES; i += 3)
        batches[i].elapsed_ns += STALL_NS / 18.0;
    assert_within(visit().level[UNIT_NS] * (1 + visit().excess), 1.1 * 156.25, 1e-4);
}

static void refilling_the_caches_after_a_preemption_is_no_stall(void **state)
{
    (void)state;
    make_usual();
    preempt_odd_batch(STALL_NS);
    assert_true(fabsf(visit().excess) < 1e-6);
}

static void a_long_stall_counts_even_if_it_was_preempted(void **state)
{
    (void)state;
    make_usual();
    preempt_odd_batch(20 * STALL_NS);
    assert_within(visit().excess, 2, 1e-4);
}

static void a_clock_witness_shows_an_interruption_but_takes_no_sibling_for_one(void **state)
{
    (void)state;
    make_usual();
    batches[ODD].after.cycle_ns *= 1.2;
    visit();
    assert_true(spent.gap_ns == 0);
    batches[ODD].after.cycle_ns = 6.2 * free_core.cycle_ns;
    visit();
    assert_within(spent.gap_ns / spent.usual_ns, 0.1, 1e-6);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_stall_counts_even_if_the_clock_changed_meanwhile),
        cmocka_unit_test(a_batch_that_a_sibling_doubled_is_no_stall),
        cmocka_unit_test(a_change_of_level_counts_in_the_level_and_is_no_stall),
        cmocka_unit_test(a_stall_of_two_batches_is_no_change_of_level),
        cmocka_unit_test(stalls_in_every_third_batch_all_count),
        cmocka_unit_test(refilling_the_caches_after_a_preemption_is_no_stall),
        cmocka_unit_test(a_long_stall_counts_even_if_it_was_preempted),
        cmocka_unit_test(a_clock_witness_shows_an_interruption_but_takes_no_sibling_for_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
