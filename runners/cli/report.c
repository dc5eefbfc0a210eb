/* vdsobench report: shows results as tables, as data, or as a page with plots. */
#include <libgen.h>
#include <stdlib.h>

#include "report/report.h"
#include "results/store/find.h"
#include "results/store/read.h"
#include "runners/cli/options.h"
#include "util/companion.h"
#include "util/folder.h"
#include "util/notify.h"
#include "util/text_map.h"

struct settings {
    struct report_options report;
    bool reference;
};

/* From the program's folder: in a checkout, and installed. */
static const char *const reference_places[] = {"../results/reference",
                                               "../share/vdsobench/reference"};

static bool find_references(struct strings *folders)
{
    char *program = companion_own_path();
    if (!program)
        return false;
    const char *home = dirname(program);
    char *place = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(reference_places) && !(place && folder_exists(place));
         i++) {
        free(place);
        place = g_build_filename(home, reference_places[i], NULL);
    }
    const bool found = folder_exists(place)
                           ? store_find(place, folders)
                           : fail("cannot find the reference results in %s", place);
    free(place);
    free(program);
    return found;
}

/* A result that is named twice would count as two boots. */
static bool is_new(struct text_map *seen, const char *folder)
{
    char *path = realpath(folder, NULL);
    const bool added = text_map_add(seen, path ?: folder, &(size_t){0});
    free(path);
    return added;
}

static bool show(const struct strings *folders, const struct report_options *options)
{
    struct result *results = g_malloc0_n(folders->count, sizeof *results);
    struct text_map seen = {0};
    size_t count = 0;
    bool shown = true;
    for (size_t i = 0; shown && i < folders->count; i++)
        if (is_new(&seen, folders->items[i]))
            shown = store_load(folders->items[i], LOAD_COUNTERS, &results[count++]);
    shown = shown && report_show(stdout, results, count, options);
    if (shown && options->folder && fflush(stdout) == 0)
        notify("the page is %s%sindex.html", options->folder,
               g_str_has_suffix(options->folder, "/") ? "" : "/");
    while (count)
        result_free(&results[--count]);
    free(results);
    text_map_free(&seen);
    return shown;
}

static enum exit_status run_report(int argc, char **argv)
{
    struct settings settings = {0};
    struct strings operands = {0}, folders = {0};
    bool done = options_parse(&report_command, argc, argv, &settings, &operands) &&
                (operands.count || settings.reference ||
                 fail("report needs RESULT...; see vdsobench report --help"));
    for (size_t i = 0; done && i < operands.count; i++)
        done = store_find(operands.items[i], &folders);
    done = done && (!settings.reference || find_references(&folders)) &&
           show(&folders, &settings.report);
    strings_free(&operands);
    strings_free(&folders);
    return done ? EXIT_FINE : EXIT_TROUBLE;
}

#define FIELD(name) offsetof(struct settings, name)

static const struct option_spec options[] = {
    {"output", 'o', OPTION_TEXT, FIELD(report.folder), "DIR",
     .help = "also write index.html, report.md and the plots there"},
    {"format", 0, OPTION_CHOICE, FIELD(report.format), "FORMAT", "what to print; text by default",
     .choices = report_format_names},
    {"full", 0, OPTION_FLAG, FIELD(report.full), .help = "print every table that the page has"},
    {"relative", 0, OPTION_FLAG, FIELD(report.relative),
     .help = "show ratios only, for hardware whose figures may not be published"},
    {"reference", 0, OPTION_FLAG, FIELD(reference),
     .help = "add the results that ship with vdsobench"},
    {"baseline", 0, OPTION_TEXT, FIELD(report.baseline), "NAME",
     .help = "the folder, label, host or boot option to compare against; by default "
             "mitigations=off, or else the first result"},
    {"rate", 0, OPTION_NUMBER, FIELD(report.rate), "CALLS",
     "system calls per second, for the share of a core; 100000 by default", .min = 1, .max = 1e9},
    {0},
};

static const struct example examples[] = {
    {"vdsobench report result -o page", "write a page with plots"},
    {"vdsobench report result --reference", "place a machine beside published ones"},
    {"vdsobench report before after --format mail", "make a table for a commit message"},
    {"vdsobench report boots --baseline mitigations=off --rate 500000",
     "price boot-time mitigations across CPUs"},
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
        "Results of one CPU under different boot options also give the added cost of kernel entry "
        "for each mitigation state. Only -o needs gnuplot.",
    .options = options,
    .examples = examples,
    .run = run_report,
};
