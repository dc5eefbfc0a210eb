/* What a visit consists of, for calls of each cost. */
#include "tests/unit.h"

#include "harness/visits.h"

enum { TINY, CLOCK, SYSTEM_CALL, CPU_TIME_CLOCK, DEAR, SLEEPING, SWITCH, ROWS };

static struct row_plan plans[ROWS] = {{.call_ns = 3},   {.call_ns = 25},    {.call_ns = 150},
                                      {.call_ns = 500}, {.call_ns = 10000}, {.call_ns = 1e6},
                                      {.call_ns = 3500}};
static struct row rows[ROWS] = {
    [TINY] = {.entry = ENTRY_USER},
    [CLOCK] = {.entry = ENTRY_USER, .traits.flags = TRAIT_READS_CLOCKSOURCE},
    [SYSTEM_CALL] = {.entry = ENTRY_KERNEL},
    [CPU_TIME_CLOCK] = {.entry = ENTRY_KERNEL, .traits.flags = TRAIT_ASKS_SCHEDULER},
    [SWITCH] = {.entry = ENTRY_KERNEL,
                .traits = {.crossing = CROSSING_SWITCH,
                           .flags = TRAIT_ASKS_SCHEDULER | TRAIT_NEEDS_PARTNER}},
};
static struct result result = {.rows = rows, .row_count = ROWS};
static struct session session = {.result = &result, .rows = plans};
static const struct worker worker = {.batch_ns = 15000};
static const struct condition plain;
static const struct session_group group = {&session, &worker, .condition = &plain, .end_row = ROWS};

static uint32_t timed_calls(uint32_t row, bool is_long)
{
    const struct row_timing timing = visits_plan(&group, row, 8, is_long);
    return timing.calls * timing.batches;
}

static void the_predictor_is_swept_unless_the_call_stays_in_user_space(void **state)
{
    (void)state;
    assert_true(visits_plan(&group, SYSTEM_CALL, 8, false).sweep);
    assert_true(visits_plan(&group, SYSTEM_CALL, 8, true).sweep);
    assert_true(visits_plan(&group, DEAR, 8, false).sweep);
    assert_false(visits_plan(&group, CLOCK, 8, false).sweep);
    session.emulated = true;
    assert_false(visits_plan(&group, SYSTEM_CALL, 8, false).sweep);
    session.emulated = false;
}

static void a_warm_up_passes_the_hundredth_call_unless_that_takes_long(void **state)
{
    (void)state;
    assert_int_equal(visits_plan(&group, CLOCK, 8, false).warm_calls, 2 * 600);
    assert_int_equal(visits_plan(&group, CPU_TIME_CLOCK, 8, false).warm_calls, 128);
    assert_int_equal(visits_plan(&group, SLEEPING, 8, false).warm_calls, 8);
}

static void a_batch_holds_whole_refills_of_getrandom(void **state)
{
    (void)state;
    assert_int_equal(visits_plan(&group, SYSTEM_CALL, 8, false).calls, 96);
}

static void a_long_visit_makes_5000_calls_or_lasts_50_ms(void **state)
{
    (void)state;
    assert_in_range(timed_calls(SYSTEM_CALL, true), 5000, 5096);
    assert_in_range(timed_calls(DEAR, true), 5000, 5001);
    assert_int_equal(timed_calls(SLEEPING, true), 50);
}

static void a_cheap_call_gets_only_long_visits(void **state)
{
    (void)state;
    assert_in_range(timed_calls(CLOCK, false), 5000, 5600);
    assert_int_equal(timed_calls(SYSTEM_CALL, false), 8 * 96);
}

static void a_lone_row_fills_its_worker_only_if_it_asks_the_scheduler(void **state)
{
    (void)state;
    const struct visit_wish one[ROWS] = {[SYSTEM_CALL] = {.visit = true}};
    const struct visit_wish asking[ROWS] = {[CPU_TIME_CLOCK] = {.visit = true}};
    assert_int_equal(visits_batches(&group, one, COMPANY_ANY), 240 / 4);
    assert_int_equal(visits_batches(&group, asking, COMPANY_CPU_TIME), 240);
}

static void a_cheap_call_is_alone_and_warmed_for_5_ms_unless_it_reads_the_counter(void **state)
{
    (void)state;
    assert_int_equal(visits_company(&session, TINY), COMPANY_NONE);
    assert_int_equal(visits_plan(&group, TINY, 0, false).warm_calls, 5000000 / 3 + 1);
    assert_int_equal(visits_company(&session, CLOCK), COMPANY_ANY);
    rows[CLOCK].traits.flags = 0;
    assert_int_equal(visits_company(&session, CLOCK), COMPANY_NONE);
    rows[CLOCK].traits.flags = TRAIT_READS_CLOCKSOURCE;
}

static void the_cpu_time_clocks_keep_to_themselves(void **state)
{
    (void)state;
    assert_int_equal(visits_company(&session, CPU_TIME_CLOCK), COMPANY_CPU_TIME);
    assert_int_equal(visits_company(&session, SYSTEM_CALL), COMPANY_ANY);
}

static void a_switch_is_warmed_256_times_and_shares_no_batches_with_the_clocks(void **state)
{
    (void)state;
    const struct visit_wish both[ROWS] = {
        [CPU_TIME_CLOCK] = {.visit = true}, [SWITCH] = {.visit = true}};
    assert_int_equal(visits_plan(&group, SWITCH, 8, false).warm_calls, 256);
    assert_int_equal(visits_batches(&group, both, visits_company(&session, SWITCH)), 240);
}

static void
a_batch_of_crossings_holds_32_whatever_the_probe_read_and_a_visit_is_no_longer(void **state)
{
    (void)state;
    const double usual_ns = plans[SWITCH].call_ns;
    for (int ns = 3500; ns < 4000; ns += 400) {
        plans[SWITCH].call_ns = ns;
        const struct row_timing timing = visits_plan(&group, SWITCH, 240, false);
        assert_int_equal(timing.calls, 32);
        assert_in_range(timing.calls * timing.batches, 960, 1200);
    }
    plans[SWITCH].call_ns = 60000;
    assert_int_equal(visits_plan(&group, SWITCH, 240, false).calls, 4);
    plans[SWITCH].call_ns = usual_ns;
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_predictor_is_swept_unless_the_call_stays_in_user_space),
        cmocka_unit_test(a_warm_up_passes_the_hundredth_call_unless_that_takes_long),
        cmocka_unit_test(a_batch_holds_whole_refills_of_getrandom),
        cmocka_unit_test(a_long_visit_makes_5000_calls_or_lasts_50_ms),
        cmocka_unit_test(a_cheap_call_gets_only_long_visits),
        cmocka_unit_test(a_lone_row_fills_its_worker_only_if_it_asks_the_scheduler),
        cmocka_unit_test(a_cheap_call_is_alone_and_warmed_for_5_ms_unless_it_reads_the_counter),
        cmocka_unit_test(the_cpu_time_clocks_keep_to_themselves),
        cmocka_unit_test(
            a_batch_of_crossings_holds_32_whatever_the_probe_read_and_a_visit_is_no_longer),
        cmocka_unit_test(a_switch_is_warmed_256_times_and_shares_no_batches_with_the_clocks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
