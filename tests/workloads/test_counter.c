/* The counter's rate against clocks of every grain, on a simulated machine. */
#include "tests/unit.h"

#include <stdbool.h>

#include "util/random.h"
#include "workloads/arch/arch.h"

#define US UINT64_C(1000)
#define MS (1000 * US)
enum { SPAN_NS = 20 * MS, SEEDS = 20 };
static const double true_hz = 2.6e9;

/* Shares are in percent. */
struct simulation {
    uint64_t step_ns, read_ns;
    uint64_t jitter_ns;              /* by which any interrupt may be late */
    uint64_t late_share, lost_share; /* of the interrupts; a late one by up to a step */
    uint64_t preempted_share;        /* of the edges, for up to three steps */
    bool no_beat, counter_stands;
    uint64_t seed, now_ns, clock_ns, beat_ns, due_ns;
};

static struct simulation world;

static uint64_t below(uint64_t limit)
{
    return limit ? random_next(&world.seed) % limit : 0;
}

static uint64_t simulated_counter(void)
{
    return world.counter_stands ? 0 : (uint64_t)((double)world.now_ns * true_hz / 1e9);
}

static void take_interrupt(void)
{
    world.clock_ns += below(100) < world.lost_share ? 0 : world.step_ns;
    world.beat_ns += world.step_ns + (world.no_beat ? below(world.step_ns) : 0);
    world.due_ns =
        world.beat_ns + below(below(100) < world.late_share ? world.step_ns : world.jitter_ns);
}

static uint64_t simulated_clock(void)
{
    world.now_ns += world.read_ns;
    if (!world.step_ns)
        return world.now_ns;
    if (world.now_ns >= world.due_ns && below(100) < world.preempted_share)
        world.now_ns += below(3 * world.step_ns);
    while (world.now_ns >= world.due_ns)
        take_interrupt();
    return world.clock_ns;
}

#define arch_counter simulated_counter
#include "workloads/arch/counter.c" // NOLINT(bugprone-suspicious-include)

static double measure(struct simulation simulation, uint64_t seed)
{
    world = simulation;
    world.seed = seed;
    world.read_ns = world.read_ns ?: 2 * US;
    world.now_ns = below(world.step_ns);
    return counter_hz(simulated_clock, SPAN_NS);
}

static void is_right_on_jiffies(struct simulation simulation)
{
    static const uint64_t steps_ns[] = {MS, 3333333, 4 * MS, 10 * MS};
    for (size_t i = 0; i < sizeof steps_ns / sizeof *steps_ns; i++) {
        simulation.step_ns = steps_ns[i];
        for (uint64_t seed = 1; seed <= SEEDS; seed++) {
            assert_within(measure(simulation, seed), true_hz, 0.001);
            assert_in_range(world.now_ns, 0, 1000 * MS);
        }
    }
}

static void a_fine_clock_takes_only_the_span(void **state)
{
    (void)state;
    assert_within(measure((struct simulation){.read_ns = 200}, 1), true_hz, 1e-6);
    assert_in_range(world.now_ns, SPAN_NS, SPAN_NS + 20 * US);
}

static void a_slow_oscillator_lengthens_the_span(void **state)
{
    (void)state;
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        assert_within(measure((struct simulation){.step_ns = 30518}, seed), true_hz, 0.001);
        assert_within(measure((struct simulation){.step_ns = 250 * US}, seed), true_hz, 0.001);
    }
}

static void punctual_interrupts(void **state)
{
    (void)state;
    is_right_on_jiffies((struct simulation){0});
}

static void late_interrupts_and_preemption(void **state)
{
    (void)state;
    is_right_on_jiffies(
        (struct simulation){.jitter_ns = 50 * US, .late_share = 30, .preempted_share = 10});
}

static void lost_interrupts(void **state)
{
    (void)state;
    is_right_on_jiffies(
        (struct simulation){.jitter_ns = 50 * US, .late_share = 30, .lost_share = 20});
}

static void interrupts_without_a_beat_give_no_rate(void **state)
{
    (void)state;
    for (uint64_t seed = 1; seed <= SEEDS; seed++)
        assert_true(measure((struct simulation){.step_ns = 4 * MS, .no_beat = true}, seed) == 0);
}

static void a_counter_that_stands_gives_no_rate(void **state)
{
    (void)state;
    assert_true(measure((struct simulation){.counter_stands = true}, 1) == 0);
    assert_true(measure((struct simulation){.step_ns = 4 * MS, .counter_stands = true}, 1) == 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_fine_clock_takes_only_the_span),
        cmocka_unit_test(a_slow_oscillator_lengthens_the_span),
        cmocka_unit_test(punctual_interrupts),
        cmocka_unit_test(late_interrupts_and_preemption),
        cmocka_unit_test(lost_interrupts),
        cmocka_unit_test(interrupts_without_a_beat_give_no_rate),
        cmocka_unit_test(a_counter_that_stands_gives_no_rate),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
