/* What KTAP passes, and how its lines are counted. */
#include "tests/unit.h"

#include <glib.h>

#include "results/ktap.h"

static void ktap_passes_only_when_whole(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"KTAP version 1\n1..2\nok 1 a\nok 2 b # SKIP not ok here\n", "passed"},
        {"KTAP version 1\r\nok 1 a\r\n1..1\r\n", "passed"},
        {"1..2\nok 1 a\nnot ok 2 b\r\n", "not ok 2 b"},
        {"1..1\n  1..1\n  not ok 1 inner\nok 1 outer\n", "not ok 1 inner"},
        {"1..2\n  1..2\n  ok 1\n  ok 2\nok 1 a\n", "verify.ktap ends after 1 of 2 checks"},
        {"1..1\nBail out! no worker\n", "Bail out! no worker"},
        {"1..2\nok 1 a\nok 2 b\n1..2\nok 1 a\n", "verify.ktap ends after 3 of 4 checks"},
        {"", "verify.ktap plans no checks"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        char *failure = ktap_failure(cases[i][0], &(struct ktap_tally){0});
        assert_string_equal(failure ? failure : "passed", cases[i][1]);
        free(failure);
    }
}

static void subtests_count_only_when_they_fail(void **state)
{
    (void)state;
    struct ktap_tally tally = {0};
    assert_int_equal(ktap_count(&tally, "1..3\n"), KTAP_LINE_OTHER);
    assert_int_equal(ktap_count(&tally, "  1..7\n"), KTAP_LINE_OTHER);
    assert_int_equal(ktap_count(&tally, "  ok 1 inner\n"), KTAP_LINE_OTHER);
    assert_int_equal(ktap_count(&tally, "  not ok 2 inner\n"), KTAP_LINE_FAILURE);
    assert_int_equal(ktap_count(&tally, "not ok 1 a\n"), KTAP_LINE_FAILURE);
    assert_int_equal(ktap_count(&tally, "ok 2 b\n"), KTAP_LINE_OTHER);
    assert_int_equal(ktap_count(&tally, "Bail out! no memory\n"), KTAP_LINE_BAIL_OUT);
    const struct ktap_tally expected = {
        .lines = 7, .planned = 3, .reported = 2, .failures = 2, .passed = 1};
    assert_memory_equal(&tally, &expected, sizeof tally);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ktap_passes_only_when_whole),
        cmocka_unit_test(subtests_count_only_when_they_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
