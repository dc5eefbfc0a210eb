/* vdsobench report: shows results as tables, as data, or as a page with plots. */
#include "report/report.h"
#include "runners/cli/presenting.h"
#include "util/companion.h"
#include "util/folder.h"
#include "util/notify.h"
#include "util/text.h"

static struct {
    struct report_options report;
    struct strings rate_texts;
    struct rates rates;
    bool reference;
} settings;

static bool load_references(struct set *set)
{
    const char *name = report_is_of_bills(&settings.report) ? "reference-bills" : "reference";
    const char *program = companion_own_path();
    if (!program)
        return false;
    g_autofree char *home = g_path_get_dirname(program);
    const char *in_checkout = text_of("%s/../results/%s", home, name);
    const char *place =
        folder_exists(in_checkout) ? in_checkout : text_of("%s/../share/vdsobench/%s", home, name);
    return folder_exists(place) ? set_load(set, place, LOAD_COUNTERS)
                                : fail("cannot find the reference results in %s", place);
}

static enum exit_status run_report(const struct strings *operands)
{
    struct set set = {0};
    bool done = operands->count || settings.reference ||
                fail("report needs RESULT...; see vdsobench report --help");
    settings.report.rates = settings.rate_texts.count ? &settings.rates : NULL;
    done = done && rates_merge(&settings.rate_texts, &settings.rates);
    for (size_t i = 0; done && i < operands->count; i++)
        done = set_load(&set, operands->items[i], LOAD_COUNTERS);
    done = done && (!settings.reference || load_references(&set)) &&
           report_show(stdout, &set, &settings.report);
    const char *folder = settings.report.folder;
    fflush(stdout);
    if (done && folder)
        notify("the page is %s%sindex.html", folder, g_str_has_suffix(folder, "/") ? "" : "/");
    set_free(&set);
    return done ? EXIT_FINE : EXIT_TROUBLE;
}

static const struct option_spec options[] = {
    {"output", 'o', OPTION_TEXT, &settings.report.folder, "DIR",
     .help = "also write index.html, report.md and the plots there"},
    {"format", 0, OPTION_CHOICE, &settings.report.format, "FORMAT",
     "what to print; text by default", .choices = report_format_names},
    PRESENTING_OPTIONS(settings.report.selection, settings.report.title, "show"),
    {"full", 0, OPTION_FLAG, &settings.report.full, .help = "print every table that the page has"},
    {"relative", 0, OPTION_FLAG, &settings.report.relative,
     .help = "show ratios only, for hardware whose figures may not be published"},
    {"reference", 0, OPTION_FLAG, &settings.reference,
     .help = "add the results that ship with vdsobench; with --format bill, its bills"},
    {"baseline", 0, OPTION_TEXT, &settings.report.baseline, "NAME",
     .help = "the folder, label, host or boot option to compare against; by default "
             "mitigations=off, or else the first result"},
    {"rate", 0, OPTION_TEXTS, &settings.rate_texts, "RATES",
     .help = "give shares of a core, at syscalls=N,switches=N,faults=N a second, at N system "
             "calls, or as in a file with the output of perf stat. It may be repeated"},
    {0},
};

static const struct example examples[] = {
    {"vdsobench report result -o page", "write a page with plots"},
    {"vdsobench report result --case 'getrandom-*' --title 'getrandom on Zen 5' -o page",
     "make a page of a few rows"},
    {"vdsobench report result --reference", "place a machine beside published ones"},
    {"vdsobench report before after --format mail", "make a table for a commit message"},
    {"vdsobench report boots --format go", "print lines for benchstat or a dashboard"},
    {"vdsobench report boots --rate syscalls=200000,switches=40000",
     "price each mitigation for a service"},
    {"vdsobench report --reference --format bill", "see the bills that ship with vdsobench"},
    {0},
};

const struct command report_command = {
    .name = "report",
    .operands = "RESULT...",
    .max_operands = SIZE_MAX,
    .summary = "show results as tables, data, or a page with plots",
    .description =
        "Prints one result with its paths side by side, or several beside each other, and the "
        "findings. A RESULT is a result folder, or a folder with results anywhere below it.\n"
        "Boots that differ in their mitigations, and runs with conditions, also get a bill: what "
        "each adds to a system call, a fault and a switch. Only -o needs gnuplot.",
    .options = options,
    .examples = examples,
    .run = run_report,
};
