/* vdsobench compare: did a kernel, CPU or mitigation change the cost? */
#include "report/pages/compare/compare.h"
#include "report/names.h"
#include "results/meta.h"
#include "results/set/tree.h"
#include "runners/cli/judging.h"
#include "runners/cli/presenting.h"
#include "util/text.h"

enum { AS_JUDGED = -1 };

/* In the order of enum unit. */
static const char *const time_units[] = {"ns", "cycles", NULL};

static struct {
    const char *output, *title;
    int format, unit;
    bool relative, expect_reboot, changed;
} settings = {.unit = AS_JUDGED};

static const struct option_spec options[] = {
    {"output", 'o', OPTION_TEXT, &settings.output, "DIR",
     .help = "also write index.html, report.md and the plot there"},
    JUDGING_OPTIONS,
    {"format", 0, OPTION_CHOICE, &settings.format, "FORMAT", .help = "what to print (default text)",
     .choices = compare_format_names},
    PRESENTING_OPTIONS(judging.options.selection, settings.title, "judge and show"),
    {"changed", 0, OPTION_FLAG, &settings.changed,
     .help =
         "list only the rows that are not same, or whose count moved; the verdict is still of all"},
    {"unit", 0, OPTION_CHOICE, &settings.unit, "UNIT",
     .help = "show costs in this unit, whichever they are judged in", .choices = time_units},
    {"relative", 0, OPTION_FLAG, &settings.relative,
     .help = "show ratios only, and no absolute time or count"},
    {"expect-reboot", 0, OPTION_FLAG, &settings.expect_reboot,
     .help = "fail a host whose boot is the same on both sides"},
    {0},
};

static const struct example examples[] = {
    {"vdsobench compare before after", "judge two results, or two trees of hosts"},
    {"vdsobench compare --threshold 1 --format mail stock patched", "a table for a patch"},
    {"vdsobench compare --case 'getrandom-*' --path vdso --unit ns stock patched",
     "judge a few rows, and show them in ns"},
    {"vdsobench compare --threshold 0 stock patched",
     "find one added instruction, after boot --exact"},
    {"vdsobench compare --strict --expect-reboot --format junit before after",
     "gate a fleet's upgrade in CI"},
    {0},
};

/* The last part of a path alone: the rest may hold a user's name, and the output is published. */
static const char *last_part(const char *path)
{
    g_autofree char *name = g_path_get_basename(path);
    return text_intern(name);
}

static void append_path(char **command, const char *before, const char *path)
{
    const char *name = last_part(path);
    g_autofree char *word = text_shell_word(*name == '-' ? text_of("./%s", name) : name);
    text_append(command, "%s%s", before, word);
}

static char *repeating_command(const struct strings *paths)
{
    const struct pair_options *chosen = &judging.options;
    char *command = g_strdup("vdsobench compare");
    if (!isnan(chosen->threshold_pct))
        text_append(&command, " --threshold %.15g", chosen->threshold_pct);
    if (judging.floor_given)
        text_append(&command, " --floor %.15g", chosen->floor_ns);
    text_append(&command, "%s%s%s", settings.relative ? " --relative" : "",
                chosen->strict ? " --strict" : "",
                settings.expect_reboot ? " --expect-reboot" : "");
    text_append(&command, "%s%s", names_around(" ", selection_options(&chosen->selection), ""),
                settings.changed ? " --changed" : "");
    if (settings.unit != AS_JUDGED)
        text_append(&command, " --unit %s", time_units[settings.unit]);
    if (judging.accept)
        append_path(&command, " --accept ", judging.accept);
    append_path(&command, " ", paths->items[BASE]);
    append_path(&command, " ", paths->items[NEW]);
    return command;
}

/* Its label, if that tells it from the other side; else its folder. */
static const char *side_name(const struct comparison *comparison, int side, const char *path)
{
    if (comparison->fleet)
        return last_part(path);
    const char *label = meta_get(pair_result(comparison->pairs, side), "label");
    return *label && !meta_is(pair_result(comparison->pairs, !side), "label", label)
               ? label
               : last_part(path);
}

static bool show(const struct comparison *comparison, const struct strings *paths)
{
    g_autofree char *command = repeating_command(paths);
    struct compare_view view = {comparison,
                                .command = command,
                                .relative = settings.relative,
                                .title = settings.title,
                                .floor_given = judging.floor_given,
                                .changed_only = settings.changed,
                                .has_unit = settings.unit != AS_JUDGED,
                                .unit = (enum unit)MAX(settings.unit, 0)};
    if (!compare_check_view(&view, settings.format))
        return false;
    for (int side = 0; side < SIDES; side++)
        view.names[side] = side_name(comparison, side, paths->items[side]);
    compare_print(stdout, &view, settings.format);
    return !settings.output || compare_write_page(&view, settings.output);
}

static enum exit_status run(const struct strings *operands)
{
    bool ok = judging_load();
    struct comparison comparison = {.options = judging.options,
                                    .expect_reboot = settings.expect_reboot};
    ok = ok && tree_load(&comparison.sets[BASE], operands->items[BASE]) &&
         tree_load(&comparison.sets[NEW], operands->items[NEW]) && comparison_judge(&comparison) &&
         show(&comparison, operands);
    const enum exit_status status = ok ? pair_exit_status(comparison.verdict) : EXIT_TROUBLE;
    comparison_free(&comparison);
    accepted_free(&judging.options.accepted);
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
        "are paired by name.\n"
        "A row is slower, faster or the same only when the whole interval of its change says so. A "
        "call that began to enter the kernel (fallback) or stopped working (lost) fails whatever "
        "its timing says, as does a clock whose step grew (coarser) or that now goes backwards.\n"
        "Results of boot --exact are judged in instructions, which are not time. They compare only "
        "with others of the same emulated CPU, QEMU and worker.\n"
        "Exit status: 0 no regression; 1 fallback, lost, slower, backwards, coarser, a failed "
        "verify or no reboot; 2 "
        "the results cannot be compared; 3 inconclusive, a row, boot or host is missing, or under "
        "--strict there is a caveat.",
    .options = options,
    .examples = examples,
    .run = run,
};
