/* vdsobench compare: did a kernel, CPU or mitigation change the cost? */
#include <stdlib.h>

#include "report/compare/compare.h"
#include "results/meta.h"
#include "runners/cli/options.h"
#include "util/file.h"
#include "util/text.h"

static const char *const format_names[] = {"text", "markdown", "mail", "csv",
                                           "json", "junit",    NULL};
static void (*const printers[])(FILE *, const struct compare_view *) = {
    compare_print_text, compare_print_markdown, compare_print_mail,
    compare_print_csv,  compare_print_json,     compare_print_junit};

struct settings {
    const char *output, *accept;
    int format;
    bool relative;
    struct compare_options options;
};

#define AT(field) offsetof(struct settings, field)

static const struct option_spec options[] = {
    {"output", 'o', OPTION_TEXT, AT(output), "DIR",
     .help = "also write index.html, report.md and the plot there"},
    {"threshold", 0, OPTION_NUMBER, AT(options.threshold_pct), "PCT",
     .help = "the change that matters, in percent (default 5, or 25 beside an import)", .max = 1e6},
    {"floor", 0, OPTION_NUMBER, AT(options.floor_ns), "NS",
     .help = "a change of fewer nanoseconds never matters (default 2)", .max = 1e9},
    {"format", 0, OPTION_CHOICE, AT(format), "FORMAT", .help = "what to print (default text)",
     .choices = format_names},
    {"relative", 0, OPTION_FLAG, AT(relative), .help = "show ratios only, and no absolute time"},
    {"expect-reboot", 0, OPTION_FLAG, AT(options.expect_reboot),
     .help = "fail a host whose boot is the same on both sides"},
    {"accept", 0, OPTION_TEXT, AT(accept), "FILE",
     .help = "a CSV file of known costs that may pass"},
    {0},
};

static const struct example examples[] = {
    {"vdsobench compare before after", "judge two results, or two trees of hosts"},
    {"vdsobench compare --threshold 1 --format mail stock patched", "a table for a patch"},
    {"vdsobench compare --expect-reboot --accept costs.csv --format junit before after",
     "gate a fleet's upgrade in CI"},
    {0},
};

/* The last part of a path alone: the rest may hold a user's name, and the output is published. */
static char *folder_name(const char *path)
{
    struct strings parts = {0};
    strings_split(&parts, path, "/");
    char *name = g_strdup(parts.count ? parts.items[parts.count - 1] : path);
    strings_free(&parts);
    return name;
}

static void append_word(char **command, const char *word)
{
    static const char plain[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.+=,-";
    const char *quote = word[strspn(word, plain)] ? "'" : "";
    text_append(command, " %s%s", quote, *word == '-' ? "./" : "");
    for (; *word; word++)
        text_append(command, *word == '\'' ? "'\\'%c" : "%c", *word);
    text_append(command, "%s", quote);
}

static char *repeating_command(const struct settings *settings, char *const folders[SIDES])
{
    const struct compare_options *chosen = &settings->options;
    char *command = g_strdup("vdsobench compare");
    if (!isnan(chosen->threshold_pct))
        text_append(&command, " --threshold %.15g", chosen->threshold_pct);
    if (chosen->floor_ns != DEFAULT_FLOOR_NS)
        text_append(&command, " --floor %.15g", chosen->floor_ns);
    text_append(&command, "%s%s", settings->relative ? " --relative" : "",
                chosen->expect_reboot ? " --expect-reboot" : "");
    if (settings->accept) {
        text_append(&command, " --accept");
        append_word(&command, file_base_name(settings->accept));
    }
    append_word(&command, folders[BASE]);
    append_word(&command, folders[NEW]);
    return command;
}

static bool show(const struct comparison *comparison, const struct settings *settings,
                 const struct strings *paths)
{
    char *const folders[SIDES] = {folder_name(paths->items[BASE]), folder_name(paths->items[NEW])};
    char *command = repeating_command(settings, folders);
    struct compare_view view = {
        comparison, {folders[BASE], folders[NEW]}, command, settings->relative};
    if (!comparison->fleet) {
        const char *base = meta_get(pair_result(comparison->pairs, BASE), "label");
        const char *new = meta_get(pair_result(comparison->pairs, NEW), "label");
        view.names[BASE] = *base && !g_str_equal(base, new) ? base : folders[BASE];
        view.names[NEW] = *new && !g_str_equal(base, new) ? new : folders[NEW];
    }
    printers[settings->format](stdout, &view);
    const bool shown = !settings->output || compare_write_page(&view, settings->output);
    free(command);
    free(folders[BASE]);
    free(folders[NEW]);
    return shown;
}

static enum exit_status run(int argc, char **argv)
{
    struct settings settings = {.options = {.threshold_pct = NAN, .floor_ns = DEFAULT_FLOOR_NS}};
    struct strings paths = {0};
    struct comparison comparison = {0};
    bool ok =
        options_parse(&compare_command, argc, argv, &settings, &paths) &&
        (!settings.accept || accepted_costs_load(settings.accept, &settings.options.accepted));
    comparison.options = settings.options;
    ok = ok && tree_load(paths.items[BASE], &comparison.trees[BASE]) &&
         tree_load(paths.items[NEW], &comparison.trees[NEW]) && compare_trees(&comparison) &&
         show(&comparison, &settings, &paths);
    const enum exit_status status = ok ? verdict_status(comparison.verdict) : EXIT_TROUBLE;
    comparison_free(&comparison);
    accepted_costs_free(&settings.options.accepted);
    strings_free(&paths);
    return status;
}

const struct command compare_command = {
    .name = "compare",
    .operands = "BASE NEW",
    .min_operands = 2,
    .max_operands = 2,
    .summary = "say whether costs changed between two results, or across a fleet",
    .description =
        "Judges every row of NEW against BASE, and prints what changed on the machine. Each is a "
        "result, or a folder with results below it: boots of one configuration, or hosts, which "
        "are "
        "paired by name.\n"
        "A row is slower, faster or the same only when the whole interval of its change says so. A "
        "call that began to enter the kernel (fallback) or stopped working (lost) fails whatever "
        "its "
        "timing says.\n"
        "Exit status: 0 no regression; 1 fallback, lost, slower, a failed verify or no reboot; 2 "
        "the "
        "results cannot be compared; 3 inconclusive, or a row or host is missing.",
    .options = options,
    .examples = examples,
    .run = run,
};
