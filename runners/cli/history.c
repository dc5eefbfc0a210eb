/* vdsobench history: when did a cost move, and may the newest result pass? */
#include "report/pages/history/history.h"
#include "results/stats/constants.h"
#include "runners/cli/command.h"

static struct {
    const char *output;
    int format, order;
    struct pair_options options;
} settings = {.options = {.threshold_pct = NAN, .floor_ns = DEFAULT_FLOOR_NS}};

static const char *const order_names[] = {[ORDER_DATE] = "date", [ORDER_KERNEL] = "kernel", NULL};

static const struct option_spec options[] = {
    {"output", 'o', OPTION_TEXT, &settings.output, "DIR",
     .help = "also write index.html, report.md and the trend plots there"},
    {"format", 0, OPTION_CHOICE, &settings.format, "FORMAT", .help = "what to print (default text)",
     .choices = history_format_names},
    {"order", 0, OPTION_CHOICE, &settings.order, "ORDER",
     .help = "what orders the results (default date)", .choices = order_names},
    {"threshold", 0, OPTION_NUMBER, &settings.options.threshold_pct, "PCT",
     .help = "the rise that fails the newest result, in percent (default 5); steps are sought from "
             "two fifths of it",
     .max = 1e6},
    {"floor", 0, OPTION_NUMBER, &settings.options.floor_ns, "NS",
     .help = "a rise of fewer nanoseconds never fails (default 2); not for instructions",
     .max = 1e9},
    {"strict", 0, OPTION_FLAG, &settings.options.strict,
     .help = "exit 3 in place of 0 when there is a caveat, such as rows that were not judged"},
    {0},
};

static const struct example examples[] = {
    {"vdsobench history nightly -o page", "find the steps, plot them, and judge last night"},
    {"vdsobench history --order kernel releases", "find the release that changed a cost"},
    {"vdsobench history --format json nightly", "list the steps for a program"},
    {0},
};

static enum exit_status run(const struct strings *operands)
{
    struct history history = {.order = settings.order, .options = settings.options};
    /* The rest of the path may hold a user's name, and the output is published. */
    g_autofree char *name = g_path_get_basename(operands->items[0]);
    bool ok = history_load(&history, operands->items[0]);
    if (ok)
        history_print(stdout, &history, name, settings.format);
    ok = ok && (!settings.output || history_write_page(&history, name, settings.output));
    const enum exit_status status = ok ? pair_exit_status(history.verdict) : EXIT_TROUBLE;
    history_free(&history);
    return status;
}

const struct command history_command = {
    .name = "history",
    .operands = "DIR",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "say when costs moved in a series of results, and judge the newest",
    .description =
        "Orders the results below DIR, machine by machine, and lists the steps: where a cost moved "
        "to a new level, a call began or ceased to enter the kernel, or a row was lost. Rows that "
        "moved together are one finding. Costs are not compared across a change of machine or of "
        "the method's revision.\n"
        "The newest result of each machine is judged against the level before it, by the rules of "
        "compare. Earlier steps do not change the exit status.\n"
        "Exit status: 0 no regression; 1 a regression or a failed verify; 2 no usable result; 3 "
        "inconclusive, or the newest result is damaged, unfinished or has nothing before it.",
    .options = options,
    .examples = examples,
    .run = run,
};
