/* The formats, and the order of a report's sections. */
#include "report/report.h"

#include <stdlib.h>

#include "report/export/export.h"
#include "report/render/folder.h"
#include "report/render/markdown.h"
#include "report/render/text.h"
#include "report/sections/sections.h"
#include "util/fail.h"
#include "util/memory.h"

static void add_details(struct draft *draft, const struct run *run)
{
    add_conditions(draft, run);
    add_workers_and_cpus(draft, run);
    add_threads(draft, run);
    add_latency(draft, run);
    add_counters(draft, run);
}

static void add_figures(struct draft *draft)
{
    const struct view *view = draft->view;
    if (view->count == 1) {
        add_case_plots(draft, view->runs);
        add_cases(draft, view->runs);
        add_details(draft, view->runs);
        return;
    }
    add_result_plots(draft);
    add_boots(draft);
    add_side_by_side(draft);
    if (draft->full)
        document_heading(&draft->doc, "Each result");
    for (size_t i = 0; draft->full && i < view->count; i++) {
        add_cases(draft, &view->runs[i]);
        add_details(draft, &view->runs[i]);
    }
}

/* A terminal ends with the findings, where the eye is; whatever is read from the top leads with
 * them. */
static void compose(struct draft *draft, bool findings_last)
{
    add_introduction(draft);
    /* On the page a long list of results would push the findings out of sight. */
    const bool findings_first = draft->page && draft->view->count > 1;
    if (findings_first) {
        add_report_findings(draft);
        document_heading(&draft->doc, "Results");
    }
    add_circumstances(draft);
    if (!findings_first && !findings_last)
        add_report_findings(draft);
    add_figures(draft);
    if (draft->full) {
        add_machine_tables(draft);
        add_run_quality(draft);
        add_method(draft);
    }
    if (findings_last)
        add_report_findings(draft);
}

static bool print_document(FILE *out, const struct view *view,
                           void (*render)(FILE *, const struct document *))
{
    struct draft draft = {.view = view, .full = view->options->full, .mail = render == render_mail};
    compose(&draft, render == render_text);
    render(out, &draft.doc);
    draft_free(&draft);
    return true;
}

static bool print_text(FILE *out, const struct view *view)
{
    return print_document(out, view, render_text);
}

static bool print_markdown(FILE *out, const struct view *view)
{
    return print_document(out, view, render_markdown);
}

static bool print_mail(FILE *out, const struct view *view)
{
    return print_document(out, view, render_mail);
}

#define FORMATS(each)                                                                              \
    each("text", print_text) each("markdown", print_markdown) each("mail", print_mail)             \
        each("csv", export_csv) each("json", export_json) each("vdsotest", export_vdsotest)
#define NAME(name, print) name,
#define PRINTER(name, print) print,

typedef bool printer(FILE *out, const struct view *view);
const char *const report_format_names[] = {FORMATS(NAME) NULL};
static printer *const printers[] = {FORMATS(PRINTER)};

static void attach(struct draft *draft, const char *file_name, printer *print)
{
    char *csv = NULL;
    size_t size;
    FILE *out = memory_require(open_memstream(&csv, &size));
    print(out, draft->view);
    document_attach_csv(&draft->doc, file_name, memory_require(fclose(out) == 0 ? csv : NULL));
    free(csv);
}

static bool write_page(const struct view *view, const char *folder)
{
    struct draft draft = {.view = view, .full = true, .page = true};
    compose(&draft, false);
    attach(&draft, "report.csv", export_csv);
    size_t counters = 0;
    for (size_t i = 0; i < view->count; i++)
        counters += view->runs[i].result->counter_count;
    if (counters)
        attach(&draft, "counters.csv", export_counters_csv);
    const bool written = render_folder(&draft.doc, folder);
    draft_free(&draft);
    return written;
}

static bool check_options(const struct report_options *options)
{
    if (options->relative && printers[options->format] == export_vdsotest)
        return fail("--relative does not go with --format vdsotest, whose lines are nanoseconds");
    if (options->relative && options->rate > 0)
        return fail("--relative does not go with --rate: a share of a core gives the time away");
    return true;
}

bool report_show(FILE *out, struct result *results, size_t count,
                 const struct report_options *options)
{
    if (!check_options(options))
        return false;
    struct view view;
    const bool shown = view_init(&view, results, count, options) &&
                       (!options->relative || view_make_relative(&view, results)) &&
                       (!options->folder || write_page(&view, options->folder)) &&
                       printers[options->format](out, &view);
    view_free(&view);
    return shown;
}

bool report_print_text(FILE *out, const struct result *result)
{
    const struct report_options defaults = {0};
    struct view view;
    const bool shown = view_init(&view, result, 1, &defaults) && print_text(out, &view);
    view_free(&view);
    return shown;
}
