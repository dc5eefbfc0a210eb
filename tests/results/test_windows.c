/* From the windows of the exact method to a count. The loop's own overhead is 17 instructions. */
#include "tests/unit.h"

#include "results/stats/windows.h"
#include "util/memory.h"

enum { WORKERS = 8, PER_WORKER = 4, WINDOWS = WORKERS * PER_WORKER };
enum { CALLS = 64, COUNT = 337, OVERHEAD = 17, INTERRUPT = 9000 };

static struct sample samples[WINDOWS];

static int make_usual(void **state)
{
    (void)state;
    for (uint32_t i = 0; i < WINDOWS; i++)
        samples[i] = (struct sample){.process = i / PER_WORKER,
                                     .calls = CALLS,
                                     .work_ns = OVERHEAD + CALLS * COUNT,
                                     .elapsed_ns = OVERHEAD + 2 * CALLS * COUNT};
    return 0;
}

static void interrupt_first(size_t count)
{
    for (size_t i = 0; i < count; i++) {
        samples[i].preempted = 1;
        samples[i].elapsed_ns += INTERRUPT;
    }
}

static struct estimate count_of(bool follows_scheduler)
{
    struct windows windows = {0};
    struct figures figures = {0};
    for (size_t i = 0; i < WINDOWS; i++)
        windows_add(&windows, &samples[i]);
    windows_describe(&windows, follows_scheduler, &figures);
    g_free(windows.items);
    return figures.instructions;
}

static void assert_exact(struct estimate count)
{
    assert_true(count.value == COUNT && count.lo == COUNT && count.hi == COUNT);
}

static void assert_varies_around(struct estimate count, double mean)
{
    assert_within(count.value, mean, 1e-9);
    assert_true(count.lo < mean && mean < count.hi);
}

static void assert_holds(struct estimate count, double truth)
{
    assert_within(count.value, truth, 0.001);
    assert_true(count.lo < truth && truth < count.hi);
}

static void windows_that_agree_give_the_count_without_the_overhead(void **state)
{
    (void)state;
    assert_exact(count_of(false));
}

static void interrupted_windows_are_left_out(void **state)
{
    (void)state;
    interrupt_first(WINDOWS / 2);
    assert_exact(count_of(false));
}

static void too_few_clean_windows_prove_nothing(void **state)
{
    (void)state;
    enum { INTERRUPTED = WINDOWS / 2 + 1 };
    interrupt_first(INTERRUPTED);
    assert_holds(count_of(false), COUNT + 1.0 * INTERRUPTED * INTERRUPT / (3 * CALLS * WINDOWS));
}

static void one_instruction_in_one_window_makes_a_row_vary(void **state)
{
    (void)state;
    samples[5].elapsed_ns++;
    assert_varies_around(count_of(false), COUNT + 1.0 / CALLS / WINDOWS);
}

static void windows_that_differ_give_an_interval_although_the_workers_agree(void **state)
{
    (void)state;
    for (size_t i = 0; i < WINDOWS; i++)
        samples[i].elapsed_ns += i % 2 ? CALLS : -CALLS;
    assert_varies_around(count_of(false), COUNT);
}

static void workers_that_differ_are_the_draws_and_not_their_windows(void **state)
{
    (void)state;
    for (size_t i = 0; i < WINDOWS; i++)
        samples[i].elapsed_ns += samples[i].process % 2 ? 0.25 * CALLS : -0.25 * CALLS;
    assert_within(count_of(false).error, 0.25 / sqrt(WORKERS - 1), 1e-9);
}

/* Once in each window's three loops' worth of calls, and mostly in the short loop. */
static void rare_work_adds_in_whichever_loop_it_falls(void **state)
{
    (void)state;
    enum { WORK = 3 * CALLS * 10 };
    for (size_t i = 0; i < WINDOWS; i++)
        *(i % 4 ? &samples[i].work_ns : &samples[i].elapsed_ns) += WORK;
    assert_holds(count_of(false), COUNT + 10);
    assert_true(count_of(false).lo > COUNT + 8);
}

static void a_row_that_follows_the_scheduler_is_never_exact(void **state)
{
    (void)state;
    assert_varies_around(count_of(true), COUNT);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(windows_that_agree_give_the_count_without_the_overhead, make_usual),
        cmocka_unit_test_setup(interrupted_windows_are_left_out, make_usual),
        cmocka_unit_test_setup(too_few_clean_windows_prove_nothing, make_usual),
        cmocka_unit_test_setup(one_instruction_in_one_window_makes_a_row_vary, make_usual),
        cmocka_unit_test_setup(windows_that_differ_give_an_interval_although_the_workers_agree,
                               make_usual),
        cmocka_unit_test_setup(workers_that_differ_are_the_draws_and_not_their_windows, make_usual),
        cmocka_unit_test_setup(rare_work_adds_in_whichever_loop_it_falls, make_usual),
        cmocka_unit_test_setup(a_row_that_follows_the_scheduler_is_never_exact, make_usual),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
