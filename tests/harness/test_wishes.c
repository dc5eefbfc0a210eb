/* How the time beyond the usual is shared among rows that lack different things. */
#include "tests/unit.h"

#include "harness/wishes.h"
#include "results/stats/needs.h"

enum { ROWS = 3, PASSES = 660 };

struct tally {
    int visits[ROWS], long_visits[ROWS];
};

/* Row 0's calls take 10 us and the others' 100 ns. A pass takes 1 ms, or 10 ms if it has row 0. */
static struct tally follow_up(unsigned first, unsigned second, unsigned third)
{
    struct row_plan rows[ROWS] = {{.call_ns = 10000}, {.call_ns = 100}, {.call_ns = 100}};
    const struct session session = {.result = &(struct result){.row_count = ROWS}, .rows = rows};
    struct wishes wishes = {(struct visit_wish[ROWS]){0}, (unsigned[]){first, second, third},
                            first | second | third, .lacking = ROWS};
    struct tally tally = {0};
    for (size_t pass = 0; pass < PASSES; pass++) {
        wishes_make(&wishes, &session, pass, false, false);
        for (size_t row = 0; row < ROWS; row++) {
            struct visit_wish *wish = &wishes.of[row];
            tally.visits[row] += wish->visit;
            tally.long_visits[row] += wish->visit && wish->long_visit;
            wish->long_visit &= !wish->visit;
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

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(precision_yields_to_a_verdict_and_a_settled_row_rests),
        cmocka_unit_test(a_dear_call_gets_its_long_visits_seldom),
        cmocka_unit_test(a_row_that_needs_proof_has_half_the_time_to_itself),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
