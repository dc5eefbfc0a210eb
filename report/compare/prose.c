/* The formats that people read, put together from the same parts in the order that suits each. */
#include <stdlib.h>

#include "report/compare/parts.h"
#include "report/render/folder.h"
#include "report/render/markdown.h"
#include "report/render/text.h"
#include "results/meta.h"
#include "util/memory.h"

/* How much of a fleet's host lists and machine changes fits a screen, and a page. */
enum { HOSTS_ON_SCREEN = 70, CHANGES_ON_SCREEN = 10, HOSTS_ON_PAGE = 400, CHANGES_ON_PAGE = 200 };

static void add_title(struct document *doc, const struct compare_view *view)
{
    document_title(doc, "%s (BASE) → %s (NEW)", view->names[BASE], view->names[NEW]);
}

static void add_verdict(struct document *doc, const struct comparison *comparison)
{
    size_t hosts[VERDICT_COUNT] = {0};
    for (size_t i = 0; i < comparison->pair_count; i++)
        hosts[comparison->pairs[i].verdict]++;
    char *counts = count_verdicts(comparison->fleet ? hosts : comparison->pairs->counts);
    document_paragraph(doc, "Verdict: %s (exit status %d). %s: %s.",
                       verdict_name(comparison->verdict), verdict_status(comparison->verdict),
                       comparison->fleet ? "Hosts" : "Rows", counts)
        ->mark = verdict_mark(comparison->verdict);
    free(counts);
}

static void add_any_findings(struct document *doc, const struct compare_view *view,
                             size_t longest_host_list)
{
    document_heading(doc, "Findings");
    if (view->comparison->fleet)
        add_groups(doc, view, longest_host_list);
    else
        add_findings(doc, view, view->comparison->pairs);
}

static void add_any_changes(struct document *doc, const struct comparison *comparison, size_t most)
{
    if (comparison->fleet)
        add_fleet_changes(doc, comparison, most);
    else
        add_machine_changes(doc, comparison->pairs);
}

static void add_basis(struct document *doc, const struct compare_view *view)
{
    document_heading(doc, "How it was judged");
    add_notes(doc, view);
}

/* A terminal shows the end, so the findings come last. */
void compare_print_text(FILE *out, const struct compare_view *view)
{
    struct document doc = {0};
    add_title(&doc, view);
    if (!view->comparison->fleet)
        add_row_table(&doc, view, view->comparison->pairs);
    add_basis(&doc, view);
    add_any_changes(&doc, view->comparison, CHANGES_ON_SCREEN);
    add_any_findings(&doc, view, HOSTS_ON_SCREEN);
    add_verdict(&doc, view->comparison);
    render_text(out, &doc);
    document_free(&doc);
}

static void print_post(FILE *out, const struct compare_view *view, bool mail)
{
    struct document doc = {0};
    add_title(&doc, view);
    add_verdict(&doc, view->comparison);
    add_any_findings(&doc, view, HOSTS_ON_SCREEN);
    add_any_changes(&doc, view->comparison, CHANGES_ON_SCREEN);
    if (!view->comparison->fleet && mail) {
        add_narrow_tables(&doc, view, view->comparison->pairs);
    } else if (!view->comparison->fleet) {
        document_heading(&doc, "Rows");
        add_row_table(&doc, view, view->comparison->pairs);
    }
    add_basis(&doc, view);
    (mail ? render_mail : render_markdown)(out, &doc);
    document_free(&doc);
}

void compare_print_markdown(FILE *out, const struct compare_view *view)
{
    print_post(out, view, false);
}

void compare_print_mail(FILE *out, const struct compare_view *view)
{
    print_post(out, view, true);
}

static void add_method(struct document *doc, const struct compare_view *view)
{
    add_basis(doc, view);
    document_paragraph(
        doc, "A row is one call by one path. Its margin is the threshold's share of its cost "
             "in BASE, or the floor if that is more. It is slower when the interval of its "
             "change lies wholly above the margin, for the typical cost or for the mean, which "
             "keeps rare stalls; faster when wholly below; the same when wholly inside; and "
             "otherwise inconclusive. A call that began to enter the kernel, or that stopped "
             "working, fails whatever its timing says.");
    document_heading(doc, "To repeat it");
    struct strings commands = {0};
    for (int side = 0; side < SIDES; side++) {
        const struct result *run = pair_result(view->comparison->pairs, side);
        const char *command = run ? meta_get(run, "command") : "";
        if (*command && !strings_contain(&commands, command)) {
            strings_add(&commands, command);
            document_code(doc, "%s", command);
        }
    }
    strings_free(&commands);
    document_code(doc, "%s", view->command);
}

static void attach_csv(struct document *doc, const struct compare_view *view)
{
    const bool fleet = view->comparison->fleet;
    char *csv = NULL;
    size_t size;
    FILE *out = memory_require(open_memstream(&csv, &size));
    (fleet ? print_hosts_csv : compare_print_csv)(out, view);
    document_attach_csv(doc, fleet ? "hosts.csv" : "comparison.csv",
                        memory_require(fclose(out) == 0 ? csv : NULL));
    free(csv);
}

bool compare_write_page(const struct compare_view *view, const char *folder)
{
    const struct comparison *comparison = view->comparison;
    struct document doc = {0};
    add_title(&doc, view);
    add_verdict(&doc, comparison);
    add_any_findings(&doc, view, HOSTS_ON_PAGE);
    add_any_changes(&doc, comparison, CHANGES_ON_PAGE);
    if (comparison->fleet) {
        document_heading(&doc, "Hosts");
        add_fleet_plot(&doc, comparison);
        add_host_table(&doc, view);
    } else {
        document_heading(&doc, "Rows");
        add_change_plot(&doc, comparison->pairs);
        add_row_table(&doc, view, comparison->pairs);
        document_heading(&doc, "Machines");
        add_machines(&doc, view, comparison->pairs);
        document_heading(&doc, "Quality of the runs");
        add_quality(&doc, comparison->pairs);
    }
    add_method(&doc, view);
    attach_csv(&doc, view);
    const bool written = render_folder(&doc, folder);
    document_free(&doc);
    return written;
}
