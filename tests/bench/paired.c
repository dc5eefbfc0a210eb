/* The error rates and power of paired boots in made-up worlds, as lines of a Markdown table. */
#include <fnmatch.h>

#include "results/stats/values.h"
#include "runners/cli/options.h"
#include "tests/support/worlds.h"
#include "util/notify.h"

/* An experiment with this limit is the start of one with a higher, so a trial serves for both. */
enum { LOW_LIMIT = 10 };

static struct {
    uint64_t trials, pairs, seed;
    const char *worlds, *truths;
} chosen = {100, 50, 1, "*", "*"};

static const struct option_spec options[] = {
    {"trials", 0, OPTION_INTEGER, &chosen.trials, "N", "for each line", 1, 1e6, NULL},
    {"pairs", 0, OPTION_INTEGER, &chosen.pairs, "N", "the limit", LOW_LIMIT, 1e3, NULL},
    {"seed", 0, OPTION_INTEGER, &chosen.seed, "N", "of all trials", 0, 1e6, NULL},
    {"worlds", 0, OPTION_TEXT, &chosen.worlds, "GLOB", "of their names", 0, 0, NULL},
    {"truths", 0, OPTION_TEXT, &chosen.truths, "GLOB", "of their names", 0, 0, NULL},
    {0},
};

static const struct command command = {
    "paired",   "", 0, 0, "simulate paired boots", "", options, (const struct example[]){{0}},
    .run = NULL};

/* Named by the threshold and the true change. Only the default threshold has a floor. */
static const struct {
    const char *name;
    struct world_trial trial;
} truths[] = {
    {"5:none", {.threshold_pct = 5, .floor_ns = 2}},
    {"5:row+5", {.threshold_pct = 5, .floor_ns = 2, .rise = 0.05}},
    {"5:entry+5", {.threshold_pct = 5, .floor_ns = 2, .plant = PLANT_ENTRY, .rise = 0.05}},
    {"5:row+10", {.threshold_pct = 5, .floor_ns = 2, .rise = 0.1}},
    {"5:entry+10", {.threshold_pct = 5, .floor_ns = 2, .plant = PLANT_ENTRY, .rise = 0.1}},
    {"1:none", {.threshold_pct = 1}},
    {"1:row+1", {.threshold_pct = 1, .rise = 0.01}},
    {"1:entry+1", {.threshold_pct = 1, .plant = PLANT_ENTRY, .rise = 0.01}},
    {"1:row+2", {.threshold_pct = 1, .rise = 0.02}},
    {"1:entry+2", {.threshold_pct = 1, .plant = PLANT_ENTRY, .rise = 0.02}},
    {"0:none", {.threshold_pct = 0}},
};

struct counts {
    size_t passed, failed;
};

static void count(struct counts *counts, enum exit_status status)
{
    counts->passed += status == EXIT_FINE;
    counts->failed += status == EXIT_FINDING;
}

static void print_line(size_t world, size_t truth)
{
    struct world_trial trial = truths[truth].trial;
    trial.world = &worlds[world];
    struct counts early = {0}, all = {0}, apart = {0};
    g_auto(auto_values) pairs = {0};
    for (uint64_t i = 0; i < chosen.trials; i++) {
        trial.seed = chosen.seed << 40 | world << 32 | truth << 24 | i;
        const struct world_outcome outcome = worlds_run_paired(&trial, chosen.pairs);
        count(&all, outcome.status);
        if (outcome.pairs <= LOW_LIMIT)
            count(&early, outcome.status);
        values_add(&pairs, outcome.status == EXIT_INCONCLUSIVE ? 2 * chosen.pairs : outcome.pairs);
        count(&apart, worlds_run_apart(&trial, LOW_LIMIT));
    }
    values_sort(&pairs);
    const double median = pairs.items[pairs.count / 2];
    printf("| %s | %s | %zu | %zu | %zu | %zu | %zu | %s%.0f | %zu | %zu |\n", trial.world->name,
           truths[truth].name, pairs.count, early.passed, early.failed, all.passed, all.failed,
           median > chosen.pairs ? "over " : "", fmin(median, chosen.pairs), apart.passed,
           apart.failed);
    fflush(stdout);
}

int main(int argc, char **argv)
{
    g_auto(auto_strings) operands = {0};
    if (!options_parse(&command, argc, argv, &operands)) {
        notify("%s", fail_message());
        return EXIT_TROUBLE;
    }
    printf("| World | Threshold: change | Trials | Passed by %d pairs | Failed | Passed by %zu | "
           "Failed | Median pairs | Passed apart, %d boots a side | Failed |\n"
           "|---|---|--:|--:|--:|--:|--:|--:|--:|--:|\n",
           LOW_LIMIT, (size_t)chosen.pairs, LOW_LIMIT);
    for (size_t truth = 0; truth < G_N_ELEMENTS(truths); truth++)
        for (size_t world = 0; worlds[world].name; world++)
            if (!fnmatch(chosen.worlds, worlds[world].name, FNM_EXTMATCH) &&
                !fnmatch(chosen.truths, truths[truth].name, FNM_EXTMATCH))
                print_line(world, truth);
    return EXIT_FINE;
}
