/* The error rates and power of paired boots in made-up worlds, as a Markdown table. */
#include <fnmatch.h>

#include "results/stats/values.h"
#include "runners/cli/options.h"
#include "tests/support/worlds.h"
#include "util/notify.h"

enum { BOOTS_APART = 10 };

static struct {
    uint64_t trials, pairs, seed;
    const char *worlds;
} chosen = {100, 20, 1, "*"};

static const struct option_spec options[] = {
    {"trials", 0, OPTION_INTEGER, &chosen.trials, "N", "for each cell", 1, 1e6, NULL},
    {"pairs", 0, OPTION_INTEGER, &chosen.pairs, "N", "the limit", 1, 1e3, NULL},
    {"seed", 0, OPTION_INTEGER, &chosen.seed, "N", "of all trials", 0, 1e6, NULL},
    {"worlds", 0, OPTION_TEXT, &chosen.worlds, "GLOB", "of their names", 0, 0, NULL},
    {0},
};

static const struct command command = {
    "paired",   "", 0, 0, "simulate paired boots", "", options, (const struct example[]){{0}},
    .run = NULL};

/* At the margin a pass and a failure are both wrong. With no threshold, every row is there. */
static const struct {
    const char *name;
    struct world_trial trial;
} truths[] = {
    {"No change", {.threshold_pct = 5, .floor_ns = 2}},
    {"No change, threshold 0", {.threshold_pct = 0}},
    {"One row +5%", {.threshold_pct = 5, .floor_ns = 2, .rise = 0.05}},
    {"One row +10%", {.threshold_pct = 5, .floor_ns = 2, .rise = 0.1}},
};

static struct world_outcome run(struct world_trial trial, bool paired)
{
    if (paired)
        return worlds_run_paired(&trial, chosen.pairs);
    return (struct world_outcome){worlds_run_apart(&trial, BOOTS_APART), BOOTS_APART};
}

/* "PASSED / FAILED", and where most experiments ended so, the median of their pairs. */
static void print_cell(size_t world, size_t truth, bool paired)
{
    struct world_trial trial = truths[truth].trial;
    trial.world = &worlds[world];
    size_t passed = 0, failed = 0;
    g_auto(auto_values) pairs = {0};
    for (uint64_t i = 0; i < chosen.trials; i++) {
        trial.seed = chosen.seed << 40 | world << 32 | truth << 24 | i;
        const struct world_outcome outcome = run(trial, paired);
        passed += outcome.status == EXIT_FINE;
        failed += outcome.status == EXIT_FINDING;
        if (outcome.status != EXIT_INCONCLUSIVE)
            values_add(&pairs, outcome.pairs);
    }
    printf(" %zu / %zu", passed, failed);
    values_sort(&pairs);
    if (paired && 2 * pairs.count > chosen.trials)
        printf(" (%.0f)", pairs.items[chosen.trials / 2]);
    printf(" |");
}

static void print_line(size_t world)
{
    printf("| `%s` | %" G_GUINT64_FORMAT " |", worlds[world].name, chosen.trials);
    for (int apart = 0; apart < 2; apart++)
        for (size_t truth = 0; truth < G_N_ELEMENTS(truths); truth++)
            print_cell(world, truth, !apart);
    printf("\n");
    fflush(stdout);
}

static void print_heading(void)
{
    printf("| World | Trials |");
    for (int apart = 0; apart < 2; apart++)
        for (size_t truth = 0; truth < G_N_ELEMENTS(truths); truth++)
            printf(" %s%s |", truth ? "" : apart ? "Apart: " : "Paired: ", truths[truth].name);
    printf("\n|---|--:|");
    for (size_t i = 0; i < 2 * G_N_ELEMENTS(truths); i++)
        printf("--:|");
    printf("\n");
}

int main(int argc, char **argv)
{
    g_auto(auto_strings) operands = {0};
    if (!options_parse(&command, argc, argv, &operands)) {
        notify("%s", fail_message());
        return EXIT_TROUBLE;
    }
    print_heading();
    for (size_t world = 0; worlds[world].name; world++)
        if (!fnmatch(chosen.worlds, worlds[world].name, FNM_EXTMATCH))
            print_line(world);
    return EXIT_FINE;
}
