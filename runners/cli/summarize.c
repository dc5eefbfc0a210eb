#include "results/store/find.h"
#include "results/store/read.h"
#include "results/store/write.h"
#include "results/summary.h"
#include "runners/cli/command.h"

static enum exit_status run(const struct strings *operands)
{
    g_auto(auto_strings) folders = {0};
    bool done = store_find(operands->items[0], &folders);
    for (size_t i = 0; done && i < folders.count; i++) {
        struct result result;
        if (!store_load(folders.items[i], LOAD_RAW, &result))
            return EXIT_TROUBLE;
        summary_fill(&result);
        done = store_replace_summary(&result, folders.items[i]);
        result_free(&result);
    }
    return done ? EXIT_FINE : EXIT_TROUBLE;
}

const struct command summarize_command = {
    .name = "summarize",
    .operands = "RESULT",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "rebuild summary.csv from a result's raw files",
    .description =
        "Rebuilds summary.csv from meta.csv, rows.csv, samples.csv and latencies.csv. The version "
        "that made the result writes the same bytes again. Edits to summary.csv, added columns "
        "too, are undone. RESULT is a result folder, or a folder "
        "with results below it.",
    .options = (const struct option_spec[]){{0}},
    .examples =
        (const struct example[]){
            {"vdsobench summarize before", "Restore a summary that was deleted or edited."}, {0}},
    .run = run,
};
