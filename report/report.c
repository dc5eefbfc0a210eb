#include "report/report.h"

#include "report/names.h"
#include "report/pages/bill/page.h"
#include "report/pages/bill/shares.h"
#include "report/pages/compose.h"
#include "report/relative.h"
#include "report/render/bill_data.h"
#include "report/render/data.h"
#include "report/render/folder.h"
#include "report/render/gobench.h"
#include "report/render/lava.h"
#include "report/render/markdown.h"
#include "report/render/text.h"
#include "report/render/vdsotest.h"
#include "results/meta.h"
#include "util/fail.h"
#include "util/memory.h"
#include "util/notify.h"
#include "util/text.h"

typedef bool printer(FILE *out, const struct view *view);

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

static bool print_bill(FILE *out, const struct view *view)
{
    struct draft draft = {.view = view};
    bill_compose(&draft);
    render_text(out, &draft.doc);
    draft_free(&draft);
    return true;
}

#define FORMATS(each)                                                                              \
    each("text", print_text) each("markdown", print_markdown) each("mail", print_mail)             \
        each("csv", data_print_csv) each("json", data_print_json) each("vdsotest", vdsotest_print) \
            each("go", gobench_print) each("lava", lava_print) each("bill", print_bill)            \
                each("bill-csv", bill_data_print_csv)
#define NAME(name, print) name,
#define PRINTER(name, print) print,

const char *const report_format_names[] = {FORMATS(NAME) NULL};
static printer *const printers[] = {FORMATS(PRINTER)};

static void attach(struct draft *draft, const char *file_name, printer *print)
{
    char *csv;
    FILE *out = memory_require(open_memstream(&csv, &(size_t){0}));
    print(out, draft->view);
    document_attach_csv(&draft->doc, file_name, memory_require(fclose(out) == 0 ? csv : NULL));
}

static bool write_page(const struct view *view, const char *folder)
{
    struct draft draft = {.view = view, .full = true, .page = true};
    compose(&draft, false);
    document_retitle_plot(&draft.doc, view->options->title);
    attach(&draft, "report.csv", data_print_csv);
    size_t counters = 0;
    EACH_RUN (run, view)
        counters += run->result->counter_count;
    if (counters)
        attach(&draft, "counters.csv", data_print_counters);
    if (view->bills.count)
        attach(&draft, "bill.csv", bill_data_print_csv);
    const bool written = render_folder(&draft.doc, folder);
    draft_free(&draft);
    return written;
}

static bool is_feed(printer *print)
{
    return print == gobench_print || print == lava_print;
}

static bool has_rows_only(printer *print)
{
    return print == data_print_csv || print == vdsotest_print || is_feed(print);
}

static bool check_options(const struct report_options *options)
{
    if (options->relative && printers[options->format] == vdsotest_print)
        return fail("--relative does not go with --format vdsotest, whose lines are nanoseconds");
    if (options->relative && is_feed(printers[options->format]))
        return fail(
            "--relative does not go with --format %s: its unit would change from run to run",
            report_format_names[options->format]);
    if (options->relative && options->rates)
        return fail("--relative does not go with --rate: a share of a core gives the time away");
    if (selection_is_made(&options->selection) && (options->rates || report_is_of_bills(options)))
        return fail("--case and --path do not go with %s, which needs the rows that price each "
                    "crossing",
                    options->rates ? "--rate" : "a bill");
    return true;
}

/* These formats have a place for figures only. */
static void warn_of_tracers(const struct view *view, printer *print)
{
    if (!has_rows_only(print) && print != bill_data_print_csv)
        return;
    EACH_RUN (run, view)
        if (meta_is_traced(run->result))
            notify("this format cannot say that %s was traced",
                   names_or(run->result->name, "the run"));
}

static void warn_of_rates(const struct view *view, printer *print)
{
    bool priced = false;
    for (size_t i = 0; i < view->bills.count; i++)
        priced |= bill_has_shares(&view->bills.items[i]);
    if (view->anchors[MEASURE_INSTRUCTIONS])
        notify("--rate does not apply to exact results: instructions give no share of a core");
    else if (!priced && !view->anchors[MEASURE_TIME])
        notify("--rate does not apply to emulated results: their times are no costs");
    else if (!priced)
        notify("--rate prices nothing, since %s has no time for those crossings: run --suite "
               "crossings measures them",
               view->count > 1 ? "the baseline" : "the result");
    if (priced && has_rows_only(print) && !view->options->folder)
        notify("--rate has no place in this format; bill-csv and json have the shares of a core");
}

bool report_is_of_bills(const struct report_options *options)
{
    return printers[options->format] == print_bill ||
           printers[options->format] == bill_data_print_csv;
}

static bool check_bills(const struct view *view)
{
    if (view->bills.count || !report_is_of_bills(view->options))
        return true;
    return fail("these results give no bill. That takes real times or counts of a system call or "
                "a crossing, and then --rate, conditions, or boots of one kernel on one machine "
                "that differ in their mitigations; see vdsobench plan");
}

bool report_show(FILE *out, struct set *set, const struct report_options *options)
{
    if (!check_options(options))
        return false;
    struct view view;
    bool shown =
        view_open(&view, set, options) && (!options->relative || relative_compare(&view, set));
    if (shown && !options->relative)
        view_compare(&view, set, view.floor);
    if (shown)
        warn_of_tracers(&view, printers[options->format]);
    if (shown && options->rates)
        warn_of_rates(&view, printers[options->format]);
    shown = shown && check_bills(&view);
    shown = shown && (!options->folder || write_page(&view, options->folder)) &&
            printers[options->format](out, &view);
    view_free(&view);
    return shown;
}

bool report_print_text(FILE *out, const struct result *result)
{
    struct result named = *result;
    return report_show(out, &(struct set){.results = &named, .count = 1},
                       &(struct report_options){0});
}

bool report_print_bill(FILE *out, struct set *set)
{
    return report_show(out, set,
                       &(struct report_options){.format = text_index(report_format_names, "bill")});
}
