/* How the time beyond the usual is shared among rows that lack different things. */
#include "tests/unit.h"

#include "harness/wishes.h"
#include "results/stats/needs.h"
#include "tests/support/simulated.h"

enum { ROWS = 3, PASSES = 660 };

struct tally {
    int visits[ROWS], long_visits[ROWS], long_if_busy[ROWS];
};

static struct row_plan plans[ROWS];

/* Row 0's calls take 10 us and the others' 100 ns. */
static int plan_rows(void **state)
{
    (void)state;
    plans[0].call_ns = 10000;
    plans[1].call_ns = plans[2].call_ns = 100;
    return 0;
}

/* A pass takes 1 ms, or 10 ms if it has row 0. Without any need, the rows are visited evenly. */
static struct tally follow_up(unsigned first, unsigned second, unsigned third)
{
    static struct row rows[ROWS];
    struct result result = {.rows = rows, .row_count = ROWS};
    const struct session session = {.result = &result, .rows = plans};
    struct wishes wishes = {(struct visit_wish[ROWS]){0}, (unsigned[]){first, second, third},
                            first | second | third, .lacking = ROWS};
    struct tally tally = {0};
    for (size_t pass = 0; pass < PASSES; pass++) {
        wishes_make(&wishes, &session, pass, !wishes.all_needs);
        for (size_t row = 0; row < ROWS; row++) {
            const struct visit_wish *wish = &wishes.of[row];
            tally.visits[row] += wish->visit;
            tally.long_visits[row] += wish->visit && wish->long_visit;
            tally.long_if_busy[row] += wish->visit && wish->long_if_busy;
        }
        wishes_note_pass(&wishes, wishes.of[0].visit ? 0.01 : 0.001);
    }
    return tally;
}

static void precision_yields_to_a_verdict_and_a_settled_row_rests(void **state)
{
    (void)state;
    const struct tally tally = follow_up(NEED_WORKERS, NEED_PRECISION, 0);
    assert_memory_equal(tally.visits, ((int[]){660, 220, 0}), sizeof tally.visits);
    assert_int_equal(follow_up(0, NEED_PRECISION, 0).visits[1], 660);
}

static void a_dear_call_gets_its_long_visits_seldom(void **state)
{
    (void)state;
    const struct tally tally = follow_up(NEED_LONG_VISITS, NEED_LONG_VISITS, NEED_WORKERS);
    assert_memory_equal(tally.long_visits, ((int[]){60, 660, 0}), sizeof tally.long_visits);
}

static void a_row_that_needs_proof_has_half_the_time_to_itself(void **state)
{
    (void)state;
    const struct tally tally = follow_up(NEED_WORKERS, NEED_WORKERS | NEED_PROOF, 0);
    assert_in_range(tally.visits[0], 59, 61);
    assert_int_equal(tally.visits[1], 660);
}

static void while_workers_are_lacking_most_long_visits_are_left_to_a_busy_core(void **state)
{
    (void)state;
    const struct tally tally = follow_up(0, NEED_WORKERS | NEED_LONG_VISITS, NEED_WORKERS);
    assert_memory_equal(tally.long_visits, ((int[]){0, 55, 0}), sizeof tally.long_visits);
    assert_memory_equal(tally.long_if_busy, ((int[]){0, 660, 0}), sizeof tally.long_if_busy);
    assert_int_equal(follow_up(0, NEED_WORKERS | NEED_LONG_VISITS | NEED_PROOF, 0).long_visits[1],
                     660);
}

static void the_cheaper_a_lone_call_the_fewer_its_visits_after_the_first_three(void **state)
{
    (void)state;
    plans[1].call_ns = 20;
    plans[2].call_ns = 3;
    const struct tally even = follow_up(0, 0, 0);
    assert_memory_equal(even.visits, ((int[]){660, 332, 97}), sizeof even.visits);
    const struct tally later = follow_up(NEED_WORKERS, NEED_WORKERS, NEED_WORKERS);
    assert_memory_equal(later.visits, ((int[]){660, 330, 94}), sizeof later.visits);
}

#define TEST(name) cmocka_unit_test_setup(name, plan_rows)

static void a_device_has_only_the_needs_that_are_heeded_of_devices(void **state)
{
    (void)state;
    struct result result = simulated_run((struct simulation){.workers = 4}, &(uint64_t){1});
    const struct session session = {&(struct run_request){.precision_pct = 0}, .result = &result};
    struct wishes wishes = {.needs = (unsigned[SIMULATED_ROWS]){0}};
    result.rows[SYSTEM_CALL].traits.flags |= TRAIT_DEVICE;
    wishes_find_needs(&wishes, &session, (struct heeded_needs){~0U, ~0U});
    assert_int_equal(wishes.lacking, SIMULATED_ROWS);
    wishes_find_needs(&wishes, &session, (struct heeded_needs){~0U, 0});
    assert_int_equal(wishes.lacking, SIMULATED_ROWS - 1);
    assert_int_equal(wishes.needs[SYSTEM_CALL], 0);
    result_free(&result);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(precision_yields_to_a_verdict_and_a_settled_row_rests),
        TEST(a_dear_call_gets_its_long_visits_seldom),
        TEST(a_row_that_needs_proof_has_half_the_time_to_itself),
        TEST(while_workers_are_lacking_most_long_visits_are_left_to_a_busy_core),
        TEST(the_cheaper_a_lone_call_the_fewer_its_visits_after_the_first_three),
        TEST(a_device_has_only_the_needs_that_are_heeded_of_devices),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
