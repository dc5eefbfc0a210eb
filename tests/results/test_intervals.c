/* How often the intervals of simulated runs hold the truth, when runs differ as recorded ones do.
 */
#include "tests/results/simulating.h"

#include "results/summary.h"

/* A hundred runs tell 95% from 80%, but not from 90%. */
enum { RUNS = 100, FEWEST_HELD = 88, WORKERS = 40 };

static void assert_cycles_hold(struct simulation simulation, enum simulated_row row)
{
    int held = 0;
    for (int i = 0; i < RUNS; i++)
        held += holds(simulate(simulation)[row].figures.cycles, simulated_cycles[row]);
    assert_in_range(held, FEWEST_HELD, RUNS);
}

static const struct simulation guest = {WORKERS, .guest = true, .unlike_others = true};

static void cycles_of_a_precise_clock_hold_and_are_narrow(void **state)
{
    (void)state;
    assert_cycles_hold(guest, PRECISE_CLOCK);
    assert_true(half_width(run.rows[PRECISE_CLOCK].figures.cycles) < 0.002);
}

static void cycles_of_a_tiny_call_hold(void **state)
{
    (void)state;
    assert_cycles_hold(guest, TINY_CALL);
}

static void cycles_of_a_guests_system_call_hold_on_one_host_thread(void **state)
{
    (void)state;
    assert_cycles_hold(guest, SYSTEM_CALL);
}

static void
cycles_of_a_guests_system_call_hold_when_it_stays_for_seconds_on_each_host_thread(void **state)
{
    (void)state;
    assert_cycles_hold((struct simulation){WORKERS, .seconds = 15, .guest = true,
                                           .thread_shift = 0.026, .thread_stay_s = 3},
                       SYSTEM_CALL);
}

static void deep_work_and_a_vm_exit_allow_for_state_that_outlives_a_worker(void **state)
{
    (void)state;
    const struct figures *figures = &simulate(guest)[SYSTEM_CALL].figures;
    assert_true(half_width(figures->cycles) < 0.006);
    struct traits *traits = &run.rows[SYSTEM_CALL].traits;
    for (traits->suite = SUITE_CROSSINGS; traits->suite <= SUITE_PLUGIN; traits->suite++) {
        summary_fill(&run);
        assert_within(half_width(figures->cycles), 0.008, 0.15);
    }
    *traits = (struct traits){SUITE_CROSSINGS, .crossing = CROSSING_VMEXIT};
    summary_fill(&run);
    assert_within(half_width(figures->cycles), 0.03, 0.1);
}

static void cycles_hold_when_neighbouring_workers_are_alike(void **state)
{
    (void)state;
    assert_cycles_hold((struct simulation){100, .thread_shift = 0.026, .thread_stay_s = 0.3},
                       SYSTEM_CALL);
}

static void a_long_run_averages_over_the_host_threads(void **state)
{
    (void)state;
    const struct row *row =
        SIMULATE(.seconds = 120, .guest = true, .thread_shift = 0.026, .thread_stay_s = 12);
    assert_true(half_width(row->figures.cycles) < 0.01);
}

static void ns_of_a_guest_hold_though_the_hosts_clock_differs_between_runs(void **state)
{
    (void)state;
    int held = 0;
    for (int i = 0; i < RUNS; i++)
        held += holds(simulate(guest)[PRECISE_CLOCK].figures.ns, 88 * SIMULATED_CYCLE_NS);
    assert_in_range(held, FEWEST_HELD, RUNS);
}

static void the_mean_holds_when_one_worker_in_ten_pays_double(void **state)
{
    (void)state;
    int held = 0;
    for (int i = 0; i < RUNS; i++)
        held += holds(SIMULATE(.dear_share = 0.1, .workers = 60)->figures.cycles_mean, 627);
    assert_in_range(held, FEWEST_HELD, RUNS);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(cycles_of_a_precise_clock_hold_and_are_narrow),
        TEST(cycles_of_a_tiny_call_hold),
        TEST(cycles_of_a_guests_system_call_hold_on_one_host_thread),
        TEST(cycles_of_a_guests_system_call_hold_when_it_stays_for_seconds_on_each_host_thread),
        TEST(deep_work_and_a_vm_exit_allow_for_state_that_outlives_a_worker),
        TEST(cycles_hold_when_neighbouring_workers_are_alike),
        TEST(a_long_run_averages_over_the_host_threads),
        TEST(ns_of_a_guest_hold_though_the_hosts_clock_differs_between_runs),
        TEST(the_mean_holds_when_one_worker_in_ten_pays_double),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
