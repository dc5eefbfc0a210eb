#include "tests/support/worlds.h"

#include "results/meta.h"
#include "tests/support/synthetic.h"
#include "util/memory.h"
#include "util/random.h"
#include "util/text.h"

enum { STEP_WITHIN = 10 };

/* Where something else varies in its place, a small scatter leaves that the least cover. */
const struct world worlds[] = {
    {"steady", .scatter = 0.01},
    {"drift", .scatter = 0.01, .drift = 0.005},
    {"walk", .scatter = 0.01, .walk = 0.01},
    {"step", .scatter = 0.01, .step = 0.1},
    {"shift", .scatter = 0.002, .entry_shift = 0.01},
    {"levels", .scatter = 0.002, .entry_levels = 0.03},
    {"tails", .scatter = 0.01, .heavy_tails = true},
    {"uneven", .scatter = 0.005, .unevenness = 0.5},
    {"noisy", .scatter = 0.01, .noisy = 0.15},
    {"order", .scatter = 0.002, .second = 0.02},
    {"one", .scatter = 0.01, .lone = true},
    {"one-levels", .scatter = 0.001, .entry_levels = 0.03, .lone = true},
    {"seven-shift", .scatter = 0.001, .entry_shift = 0.01, .lone = true, .more_cpus = 6},
    {"cooling", .scatter = 0.005, .drift = -0.005},
    {"wide", .scatter = 0.03},
    {"spikes", .scatter = 0.005, .spikes = 0.05},
    {"row-levels", .scatter = 0.002, .row_levels = 0.1},
    {"many", .scatter = 0.01, .heavy_tails = true, .walk = 0.005, .more_cpus = 3},
    {"mixed", .scatter = 0.005, .unevenness = 0.5, .heavy_tails = true, .drift = 0.002,
     .walk = 0.005, .step = 0.05, .entry_shift = 0.005, .noisy = 0.05, .second = 0.005},
    {0},
};

struct made_host {
    const struct world_trial *trial;
    uint64_t random;
    uint64_t of_rows; /* seeds what a row keeps in every boot */
    uint32_t boots, step_at;
    double level;
};

static double uniform(uint64_t *random)
{
    return (double)(random_next(random) >> 11) * 0x1p-53;
}

/* With a variance of 1. */
static double deviate(const struct world *world, uint64_t *random)
{
    double squares = 0;
    for (int i = 0; world->heavy_tails && i < 3; i++)
        squares += pow(synthetic_normal(random), 2);
    return synthetic_normal(random) / (world->heavy_tails ? sqrt(squares) : 1);
}

static struct made_host host_of(const struct world_trial *trial)
{
    struct made_host host = {trial, .random = random_next(&(uint64_t){trial->seed}), .level = 1};
    host.of_rows = random_next(&host.random);
    host.step_at = 1 + random_below(&host.random, STEP_WITHIN - 1);
    return host;
}

static void scale(struct figures *figures, double factor)
{
    struct estimate *const costs[] = {&figures->ns, &figures->cycles, &figures->ns_mean,
                                      &figures->cycles_mean};
    for (size_t i = 0; i < G_N_ELEMENTS(costs); i++)
        *costs[i] = estimate_scaled(*costs[i], factor);
}

/* What one row of a boot shares with no other. */
static double own_factor(const struct world *world, uint64_t *of_rows, uint64_t *random)
{
    const double scatter = world->scatter * exp(world->unevenness * synthetic_normal(of_rows));
    const double level =
        random_below(of_rows, 10) ? 0 : world->row_levels * random_below(random, 2);
    const double spike = uniform(random) < world->spikes ? uniform(random) / 5 : 0;
    return exp(scatter * deviate(world, random)) * (1 + level + spike);
}

static void choose_rows(struct result *result, const struct world *world, const struct key *planted)
{
    size_t kept = 0;
    EACH_ROW (row, result)
        if (!world->lone || key_equal(&row->key, planted))
            result->rows[kept++] = *row;
    result->row_count = kept;
    for (uint32_t cpu = 1; cpu <= world->more_cpus; cpu++) {
        for (size_t i = 0; i < kept; i++) {
            const struct key key = key_with(result->rows[i].key, AXIS_CPU, text_of("%u", cpu));
            struct row *copy = result_add_row(result, &key);
            *copy = result->rows[i];
            copy->key = key;
        }
    }
}

static struct result boot(struct made_host *host, int side, bool second)
{
    const struct world_trial *trial = host->trial;
    const struct world *world = trial->world;
    uint64_t *random = &host->random, of_rows = host->of_rows;
    host->level *= 1 + world->drift + world->walk * synthetic_normal(random);
    host->level *= 1 + world->step * (host->boots++ == host->step_at);
    const bool noisy = uniform(random) < world->noisy;
    const double all = host->level * (1 + second * world->second) * (1 + noisy * uniform(random));
    const double shift = world->entry_shift * synthetic_normal(random);
    const double entry = 1 + shift + world->entry_levels * random_below(random, 2);
    const struct truth truth = {.run_noise = 0.001,
                                .quality = noisy ? QUALITY_NOISY : QUALITY_QUIET};
    struct result result = synthetic_result(&truth, random);
    const struct key planted = key_usual("getppid", "syscall");
    choose_rows(&result, world, &planted);
    EACH_ROW (row, &result) {
        const double rise = side == NEW && key_equal(&row->key, &planted) ? trial->rise : 0;
        scale(&row->figures, all * (row->entry == ENTRY_KERNEL ? entry : 1) * (1 + rise) *
                                 own_factor(world, &of_rows, random));
    }
    return result;
}

static struct result *add_boot(struct comparison *comparison, int side, struct result result)
{
    struct result *added = APPEND(comparison->sets[side].results, comparison->sets[side].count);
    *added = result;
    return added;
}

void worlds_mark(struct result *result, int side, uint32_t number, bool first)
{
    meta_set(result, "boot.experiment", "5eed");
    meta_set(result, "boot.number", "%u", number);
    meta_set(result, "boot.side", side == BASE ? "base" : "new");
    meta_set(result, "boot.order", first ? "1" : "2");
    meta_set(result, "boot.count", "50");
}

bool worlds_judge_anew(struct comparison *comparison)
{
    const struct comparison given = {.sets = {comparison->sets[BASE], comparison->sets[NEW]},
                                     .options = comparison->options};
    comparison->sets[BASE] = comparison->sets[NEW] = (struct set){0};
    comparison_free(comparison);
    *comparison = given;
    return comparison_judge(comparison);
}

static enum exit_status judge(struct comparison *comparison, const struct world_trial *trial)
{
    comparison->options =
        (struct pair_options){.threshold_pct = trial->threshold_pct, .floor_ns = trial->floor_ns};
    return worlds_judge_anew(comparison) ? pair_exit_status(comparison->verdict) : EXIT_TROUBLE;
}

struct world_outcome worlds_run_paired(const struct world_trial *trial, uint32_t most_pairs)
{
    struct made_host host = host_of(trial);
    struct comparison comparison = {0};
    struct world_outcome outcome = {0};
    do {
        const int first = (int)random_below(&host.random, SIDES);
        outcome.pairs++;
        for (int turn = 0; turn < SIDES; turn++) {
            const int side = first ^ turn;
            worlds_mark(add_boot(&comparison, side, boot(&host, side, turn)), side, outcome.pairs,
                        !turn);
        }
        outcome.status = judge(&comparison, trial);
    } while (outcome.pairs < most_pairs && !comparison_is_settled(&comparison));
    comparison_free(&comparison);
    return outcome;
}

enum exit_status worlds_run_apart(const struct world_trial *trial, uint32_t boots)
{
    struct made_host host = host_of(trial);
    struct comparison comparison = {0};
    for (int side = 0; side < SIDES; side++)
        for (uint32_t i = 0; i < boots; i++)
            add_boot(&comparison, side, boot(&host, side, false));
    const enum exit_status status = judge(&comparison, trial);
    comparison_free(&comparison);
    return status;
}
