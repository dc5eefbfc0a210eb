#include "tests/support/simulated.h"

#include "results/legacy.h"
#include "results/meta.h"
#include "results/summary.h"
#include "tests/support/synthetic.h"
#include "util/random.h"

enum { BATCH_NS = 15000, WITNESS_NS = 2500, WITNESSES_NS = 6500, GAP_NS = 1000000, PERIOD = 5000 };
enum { SHORT_VISIT = 8, WORKERS_PER_LONG_VISIT = 12, WORKERS_PER_SPELL = 20 };
static const double slice_ns = 3e6;

const double simulated_cycles[SIMULATED_ROWS] = {570, 88, 9.4, 1560};

/* Workers take turns on them. */
enum { CPUS = 2 };

struct worker_state {
    const struct simulation *of;
    uint64_t *random;
    uint32_t index, process;
    double offset[SIMULATED_ROWS], clock_offset; /* of the whole run, as shares */
    double now_ns, cycle_ns, slice_left_ns;
    bool sibling, rival, dear;
    bool second_thread[CPUS]; /* of the host's core, for each of the guest's CPUs */
};

static double uniform(const struct worker_state *state)
{
    return (double)(random_next(state->random) >> 11) * 0x1p-53;
}

static double stolen_in(const struct worker_state *state, double ns)
{
    return uniform(state) < state->of->stolen_share * ns / GAP_NS ? GAP_NS : 0;
}

static double timed(const struct worker_state *state, double ns)
{
    return 10 * floor(ns / 10 + uniform(state));
}

static double varied(const struct worker_state *state, double value, double deviation)
{
    return value * (1 + deviation * sqrt(6) * (uniform(state) - uniform(state)));
}

static double sibling_factor(const struct worker_state *state)
{
    if (state->of->sibling == SIBLING_UNSEEN)
        return state->sibling ? 1.15 : 1.4;
    return state->sibling && state->of->sibling != SIBLING_HARMLESS ? 1.15 : 1;
}

/* What a pass of each witness takes. */
struct passes {
    double clock, width, window, branch;
};

static struct passes witness_cycles(const struct worker_state *state)
{
    const enum sibling_kind kind = state->of->sibling;
    if (!state->sibling || (kind == SIBLING_FLICKERING && uniform(state) > 0.3))
        return (struct passes){48, 37, 47.2, 6};
    switch (kind) {
    case SIBLING_STEADY:
        return (struct passes){48, 64, 90, 7};
    case SIBLING_NARROW:
        return (struct passes){48, 41.8, 47.2, 6};
    case SIBLING_STALLED:
        return (struct passes){48, 37, 90, 6};
    case SIBLING_UNPREDICTED:
        return (struct passes){48, 37, 47.2, 36};
    case SIBLING_MULTIPLYING:
        return (struct passes){48 + 9.6 * uniform(state), 37, 47.2, 6};
    default:
        return (struct passes){48, 45 + 20 * uniform(state), 88 + 10 * uniform(state), 7};
    }
}

static double time_pass(const struct worker_state *state, double cycles, double deviation)
{
    const double passes = WITNESS_NS / 48.0 / SIMULATED_CYCLE_NS;
    const double span = varied(state, cycles, deviation) * passes * state->cycle_ns;
    return timed(state, span + stolen_in(state, span)) / passes;
}

static struct witness read_witnesses(struct worker_state *state)
{
    const struct passes cycles = witness_cycles(state);
    struct witness seen = {.cycle_ns = time_pass(state, cycles.clock, 0.002) / 48};
    seen.width_ns = time_pass(state, cycles.width, 0.003);
    seen.window_ns = time_pass(state, cycles.window, 0.004);
    seen.branch_ns = time_pass(state, cycles.branch, 0.04);
    state->now_ns += WITNESSES_NS;
    return seen;
}

/* A tiny call lands on one of a few steps in each process; the others vary a little. */
static double draw_level(const struct worker_state *state, uint32_t row)
{
    const enum simulated_row kind = row % SIMULATED_ROWS;
    double cycles = varied(state, simulated_cycles[kind] * (1 + state->offset[kind]), 0.002);
    if (kind == TINY_CALL)
        cycles += 0.2 * ((double)random_below(state->random, 3) - 1);
    if (kind == SYSTEM_CALL || kind == CPU_TIME_CLOCK)
        cycles *= 1 + state->of->thread_shift * (state->second_thread[state->index % CPUS] - 0.5);
    if (kind == CPU_TIME_CLOCK && state->rival && !state->of->light_rival)
        cycles *= 1.17;
    cycles += row >= SIMULATED_ROWS ? state->of->added_cycles : 0;
    return cycles * (1 + state->dear) * sibling_factor(state);
}

/* `made` counts the process's calls so far. */
static double stalls_in(const struct worker_state *state, uint32_t made, uint32_t calls)
{
    const uint32_t period = state->of->stall_period ?: PERIOD;
    const uint32_t periodic = (made + calls) / period - made / period;
    const double count =
        state->of->random_stalls ? floor((double)calls / period + uniform(state)) : periodic;
    return count * period * state->of->stall_share /
           (state->of->fixed_stalls ? sibling_factor(state) : 1);
}

static double preempt(struct worker_state *state)
{
    state->slice_left_ns -= BATCH_NS + WITNESSES_NS;
    if (!state->rival || state->slice_left_ns > 0)
        return 0;
    state->slice_left_ns = slice_ns;
    return state->of->light_rival ? slice_ns / 100 : slice_ns;
}

static void visit(struct result *result, struct worker_state *state, uint32_t row)
{
    const double call_ns = draw_level(state, row) * state->cycle_ns;
    const uint32_t calls =
        (uint32_t)(BATCH_NS / simulated_cycles[row % SIMULATED_ROWS] / SIMULATED_CYCLE_NS);
    const bool has_turn = state->index % WORKERS_PER_LONG_VISIT == row &&
                          (state->sibling || !state->of->short_if_free);
    const bool is_long = (has_turn && !state->of->only_short_visits) || calls > PERIOD / 12;
    const uint32_t batches = MAX(SHORT_VISIT, is_long * (PERIOD / calls + 1));
    uint32_t made = 2 * calls + is_long * random_below(state->random, PERIOD);
    struct witness seen = read_witnesses(state);
    for (uint32_t i = 0; i < batches; i++, made += calls) {
        const double own_ns =
            varied(state, call_ns, 0.003) * (calls + stalls_in(state, made, calls));
        struct sample sample = {row,
                                state->process,
                                .calls = calls,
                                .start_us = round(state->now_ns / 1000),
                                .taken_ns = preempt(state),
                                .before = seen};
        sample.preempted = sample.taken_ns > 0;
        sample.elapsed_ns = timed(state, own_ns + stolen_in(state, own_ns) + sample.taken_ns);
        state->now_ns += sample.elapsed_ns;
        seen = sample.after = read_witnesses(state);
        summary_add(result, &sample);
    }
}

static void add_rows(struct result *result, const char *condition)
{
    static const char *const cases[SIMULATED_ROWS] = {"getppid", "clock-gettime-monotonic",
                                                      "clock-getres-monotonic",
                                                      "clock-gettime-thread-cputime"};
    for (size_t i = 0; i < SIMULATED_ROWS; i++) {
        const struct key key = key_with(key_usual(cases[i], "libc"), AXIS_CONDITION, condition);
        struct row *row = result_add_row(result, &key);
        legacy_complete(row);
        row_set_entry(row, i == PRECISE_CLOCK || i == TINY_CALL ? ENTRY_USER : ENTRY_KERNEL);
    }
}

static struct result describe(const struct simulation *simulation)
{
    struct result result = {.folder = "simulated"};
    meta_set(&result, "method", "adaptive");
    meta_set(&result, "method.revision", "%d", METHOD_REVISION);
    meta_set(&result, "cpu.model", "Simulated CPU");
    meta_set(&result, "cycles.source", "witness");
    meta_set(&result, "hypervisor", "%s", simulation->guest ? "KVM" : "");
    if (simulation->guest)
        meta_set(&result, "cycles.free_width_limit", "58");
    add_rows(&result, "plain");
    if (simulation->added_cycles > 0)
        add_rows(&result, simulation->condition ?: "seccomp-args");
    return result;
}

static void draw_offsets(struct worker_state *state)
{
    static const double spread[SIMULATED_ROWS] = {0.0018, 0.0006, 0.009, 0.0018};
    for (size_t i = 0; i < SIMULATED_ROWS; i++)
        state->offset[i] = spread[i] * synthetic_normal(state->random);
    state->clock_offset = 0.025 * synthetic_normal(state->random);
}

/* Draws what the next of so many workers meets, leaving the burst aside. */
static void start_worker(struct worker_state *state, uint32_t workers)
{
    const struct simulation *of = state->of;
    const double progress = fmin((double)state->index / workers, 1);
    const double in_spell = (double)(state->index % WORKERS_PER_SPELL) / WORKERS_PER_SPELL;
    const double step_s = state->index < workers ? of->seconds / workers : 0;
    state->now_ns = fmax(state->now_ns, progress * of->seconds * 1e9);
    state->cycle_ns = SIMULATED_CYCLE_NS * (1 + of->drift * (progress - 0.5) + state->clock_offset);
    state->sibling = in_spell < of->sibling_share;
    state->rival = progress < of->rival_share;
    state->dear = uniform(state) < of->dear_share;
    state->second_thread[state->index % CPUS] ^= uniform(state) < CPUS * step_s / of->thread_stay_s;
}

struct result simulated_run(struct simulation simulation, uint64_t *random)
{
    struct result result = describe(&simulation);
    result.spool = simulation.spooled ? tmpfile() : NULL;
    const uint32_t workers = simulation.workers ?: 100;
    simulation.seconds = simulation.seconds > 0 ? simulation.seconds : 5;
    simulation.thread_stay_s = simulation.thread_stay_s > 0 ? simulation.thread_stay_s : 1.4;
    struct worker_state state = {&simulation, .random = random};
    const uint32_t threads = random_below(random, 1 << CPUS);
    for (size_t cpu = 0; cpu < CPUS; cpu++)
        state.second_thread[cpu] = threads >> cpu & 1;
    if (simulation.unlike_others)
        draw_offsets(&state);
    for (state.index = 0; state.index < workers + simulation.burst; state.index++) {
        start_worker(&state, workers);
        for (uint32_t row = 0; row < result.row_count; row++) {
            state.process += row > 0 && row % SIMULATED_ROWS == 0;
            state.cycle_ns *= row == SIMULATED_ROWS ? 1 + simulation.added_cycle_length : 1;
            visit(&result, &state, row);
        }
        state.process++;
    }
    summary_fill(&result);
    return result;
}
