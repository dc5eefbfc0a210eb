#include "report/pages/compare/compare.h"

#include "report/pages/compare/data.h"
#include "report/pages/compare/findings.h"
#include "report/pages/compare/junit.h"
#include "report/pages/compare/mail.h"
#include "report/pages/compare/notes.h"
#include "report/pages/compare/plots.h"
#include "report/pages/compare/rows.h"
#include "report/pages/compare/tables.h"
#include "report/pages/fleet/clearance.h"
#include "report/pages/fleet/hosts.h"
#include "report/render/folder.h"
#include "report/render/markdown.h"
#include "report/render/text.h"
#include "report/repeat.h"
#include "util/memory.h"
#include "util/notify.h"
#include "util/text.h"

/* How much of a fleet's host lists and machine changes fits a screen, and a page. */
enum { HOSTS_ON_SCREEN = 70, CHANGES_ON_SCREEN = 10, HOSTS_ON_PAGE = 400, CHANGES_ON_PAGE = 200 };

static void add_verdict(struct document *doc, const struct compare_view *view)
{
    const struct comparison *comparison = view->comparison;
    bool others_fail = false;
    for (enum verdict verdict = 0; !verdict_passes(verdict); verdict++)
        others_fail |= comparison->unselected[verdict] > 0;
    document_paragraph(doc, "%s", words_verdict(view))->mark =
        others_fail && verdict_passes(comparison->verdict) ? MARK_NOTICE
                                                           : words_mark(comparison->verdict);
}

static void add_findings(struct document *doc, const struct compare_view *view,
                         size_t longest_host_list)
{
    document_heading(doc, "Findings");
    if (view->comparison->fleet)
        hosts_add_findings(doc, view, longest_host_list);
    else
        findings_add_of_pair(doc, view, view->comparison->pairs);
}

static void add_changes(struct document *doc, const struct comparison *comparison, size_t most)
{
    if (comparison->fleet)
        hosts_add_changes(doc, comparison, most);
    else
        tables_add_changes(doc, comparison->pairs);
}

/* A terminal shows the end, so the findings come last. */
static void print_judgement(FILE *out, const struct compare_view *view, bool with_rows,
                            const struct strings *remarks)
{
    struct document doc = words_titled(view);
    if (with_rows)
        rows_add_table(&doc, view, view->comparison->pairs);
    notes_add(&doc, view);
    add_changes(&doc, view->comparison, CHANGES_ON_SCREEN);
    add_findings(&doc, view, HOSTS_ON_SCREEN);
    clearance_add(&doc, view, HOSTS_ON_SCREEN);
    for (size_t i = 0; i < remarks->count; i++)
        document_paragraph(&doc, "%s", remarks->items[i]);
    add_verdict(&doc, view);
    render_text(out, &doc);
    document_free(&doc);
}

static void print_text(FILE *out, const struct compare_view *view)
{
    print_judgement(out, view, !view->comparison->fleet, &(struct strings){0});
}

void compare_print_brief(FILE *out, const struct compare_view *view, const struct strings *remarks)
{
    print_judgement(out, view, false, remarks);
}

static void print_post(FILE *out, const struct compare_view *view,
                       void (*render)(FILE *, const struct document *))
{
    struct document doc = words_titled(view);
    add_verdict(&doc, view);
    clearance_add(&doc, view, HOSTS_ON_SCREEN);
    add_findings(&doc, view, HOSTS_ON_SCREEN);
    add_changes(&doc, view->comparison, CHANGES_ON_SCREEN);
    if (!view->comparison->fleet) {
        document_heading(&doc, "Rows");
        rows_add_table(&doc, view, view->comparison->pairs);
    }
    notes_add(&doc, view);
    render(out, &doc);
    document_free(&doc);
}

static void print_markdown(FILE *out, const struct compare_view *view)
{
    print_post(out, view, render_markdown);
}

static void print_mail(FILE *out, const struct compare_view *view)
{
    if (view->comparison->fleet)
        print_post(out, view, render_mail);
    else
        mail_print(out, view);
}

#define FORMATS(each)                                                                              \
    each("text", print_text) each("markdown", print_markdown) each("mail", print_mail)             \
        each("csv", compare_print_csv) each("json", compare_print_json) each("junit", junit_print)
#define NAME(name, print) name,
#define PRINTER(name, print) print,

const char *const compare_format_names[] = {FORMATS(NAME) NULL};

static void (*const printers[])(FILE *, const struct compare_view *) = {FORMATS(PRINTER)};

static bool has_cycles(const struct comparison *comparison, int side)
{
    for (size_t i = 0; i < comparison->pair_count; i++)
        for (size_t row = 0; row < comparison->pairs[i].row_count; row++)
            if (!isnan(comparison->pairs[i].rows[row].cost[side].time[UNIT_CYCLES]))
                return true;
    return false;
}

static bool check_unit(const struct compare_view *view)
{
    if (view->relative)
        return fail("--unit does not go with --relative, which shows no cost");
    for (size_t i = 0; i < view->comparison->pair_count; i++)
        if (view->comparison->pairs[i].counted)
            return fail("--unit does not go with exact results: instructions are not time");
    for (int side = 0; side < SIDES && view->unit == UNIT_CYCLES; side++)
        if (!has_cycles(view->comparison, side))
            return fail("%s has no cycles to show; try --unit ns", side_names[side]);
    return true;
}

bool compare_check_view(const struct compare_view *view, int format)
{
    if (view->changed_only && printers[format] == junit_print)
        return fail("--changed does not go with --format junit, which must list what passed too");
    return !view->has_unit || check_unit(view);
}

void compare_print(FILE *out, const struct compare_view *view, int format)
{
    printers[format](out, view);
    /* CSV has no place for the verdict. */
    if (printers[format] == compare_print_csv &&
        selection_is_made(&view->comparison->options.selection))
        notify("%s", words_verdict(view));
}

static const char rule_for_times[] =
    "A row is one call by one path. Its margin is the threshold's share of its cost "
    "in BASE, or the floor if that is more. It is slower when the interval of its "
    "change lies wholly above the margin, for the typical cost or for the mean, which "
    "keeps rare stalls; inconclusive when it reaches across the margin; faster when it shows "
    "a fall of more than the margin; and otherwise the same. "
    "A call that began to enter the kernel, or that stopped "
    "working, fails whatever its timing says. So does a clock whose step grew coarser, or "
    "whose readings now go backwards.";
static const char rule_for_counts[] =
    "A row is one call by one path. Its margin is the threshold's share of its count in BASE. "
    "It is slower when it gained more instructions than that, faster when it lost more, and "
    "otherwise the same. Where a count varies, the whole interval of its change must say so, "
    "and the row is inconclusive if that reaches across the margin; at a threshold of 0 it "
    "passes unless it surely rose. A call that began to enter the kernel, or that stopped "
    "working, fails whatever its count says.";

static void add_method(struct document *doc, const struct compare_view *view)
{
    notes_add(doc, view);
    document_paragraph(doc, "%s",
                       comparison_is_counted(view->comparison) ? rule_for_counts : rule_for_times);
    document_heading(doc, "To repeat it");
    const char *shown = "";
    for (int side = 0; side < SIDES; side++) {
        const struct result *run = pair_result(view->comparison->pairs, side);
        const char *command = run ? repeat_command(run, side_names[side]) : "";
        if (*command && !g_str_equal(command, shown))
            document_code(doc, "%s", shown = command);
    }
    document_code(doc, "%s", view->command);
}

static void attach_csv(struct document *doc, const struct compare_view *view)
{
    const bool fleet = view->comparison->fleet;
    char *csv;
    FILE *out = memory_require(open_memstream(&csv, &(size_t){0}));
    (fleet ? compare_print_hosts_csv : compare_print_csv)(out, view);
    document_attach_csv(doc, fleet ? "hosts.csv" : "comparison.csv",
                        memory_require(fclose(out) == 0 ? csv : NULL));
}

static void add_fleet(struct document *doc, const struct compare_view *view)
{
    g_auto(auto_host_groups) groups = groups_of(view->comparison);
    document_heading(doc, "Hosts");
    plots_add_of_fleet(doc, view, &groups);
    hosts_add_table(doc, view, &groups);
}

static void add_pair(struct document *doc, const struct compare_view *view, const struct pair *pair)
{
    document_heading(doc, "Rows");
    plots_add_of_pair(doc, view, pair);
    rows_add_table(doc, view, pair);
    document_heading(doc, "Machines");
    tables_add_machines(doc, view, pair);
    document_heading(doc, "Quality of the runs");
    tables_add_quality(doc, pair);
}

bool compare_write_page(const struct compare_view *view, const char *folder)
{
    const struct comparison *comparison = view->comparison;
    struct document doc = words_titled(view);
    add_verdict(&doc, view);
    clearance_add(&doc, view, HOSTS_ON_PAGE);
    add_findings(&doc, view, HOSTS_ON_PAGE);
    add_changes(&doc, comparison, CHANGES_ON_PAGE);
    if (comparison->fleet)
        add_fleet(&doc, view);
    else
        add_pair(&doc, view, comparison->pairs);
    document_retitle_plot(&doc, view->title);
    add_method(&doc, view);
    attach_csv(&doc, view);
    const bool written = render_folder(&doc, folder);
    document_free(&doc);
    return written;
}
