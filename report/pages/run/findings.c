#include "report/pages/run/findings.h"

#include "report/names.h"
#include "report/number.h"
#include "report/pages/run/crossings.h"
#include "report/pages/run/disturbance.h"
#include "report/pages/run/entry.h"
#include "report/pages/run/latency.h"
#include "report/pages/run/steps.h"
#include "report/pages/run/variants.h"
#include "results/meta.h"
#include "results/working_set.h"
#include "util/text.h"

enum { MOST_OWN_CALLS = 4 };

static const char *const entries[] = {[ENTRY_UNKNOWN] = "",
                                      [ENTRY_USER] = " stays in user space",
                                      [ENTRY_KERNEL] = " enters the kernel"};

static void find_precise_clock(struct draft *draft, const struct run *run)
{
    const struct row *row = run_headline(run, TRAIT_PRECISE_TIME, "libc")
                                ?: run_headline(run, TRAIT_PRECISE_TIME, "vdso");
    const struct row *syscall = run_headline(run, TRAIT_PRECISE_TIME, "syscall");
    const enum entry entry = row ? entry_throughout(run, row) : ENTRY_UNKNOWN;
    if (!row || (!row_has_cost(row) && entry == ENTRY_UNKNOWN))
        return;
    const char *cost = "", *against = "";
    if (row_has_cost(row))
        cost = text_of("%s costs %s", entry == ENTRY_UNKNOWN ? "" : " and",
                       draft_cost_words(draft, row));
    if (row_is_counted(row) && row_is_counted(syscall))
        against = text_of("; the system call costs %s", draft_cost_words(draft, syscall));
    else if (contrast_rows(row, syscall))
        against = text_of(
            "; the system call costs %s as much",
            number_bounded_ratio(contrast_ratio(syscall, row), bound_within_run(syscall, row))
                .text);
    else if (row_is_real(row) && row_is_real(syscall))
        against = ", not clearly different from the system call";
    document_item(&draft->doc, "%s%s%s%s.", names_row(&row->key), entries[entry], cost, against)
        ->mark = entry == ENTRY_KERNEL ? MARK_BAD : MARK_NONE;
}

static void say_own_call(struct draft *draft, const struct row *row, const struct row *entry)
{
    const char *against = entry ? names_around(", ", crossings_multiple(row, entry).text,
                                               text_of(" as much as %s", names_row(&entry->key)))
                                : "";
    /* The probe sees no page fault, and the user's call may take one. */
    document_item(&draft->doc, "%s%s%s costs %s%s.", names_row(&row->key),
                  row->entry == ENTRY_USER ? " made no system call when probed"
                                           : entries[row->entry],
                  row->entry == ENTRY_UNKNOWN ? "" : " and", draft_cost_words(draft, row), against);
}

/* The first path of each case of a plug-in. */
static void find_own_calls(struct draft *draft, const struct run *run)
{
    g_auto(auto_strings) cases = {0};
    EACH_ROW (row, run->result) {
        if (row->traits.suite != SUITE_PLUGIN || !row_has_cost(row) ||
            !run_is_usual(run, &row->key) || strings_contain(&cases, row->key.on[AXIS_CASE]))
            continue;
        strings_add(&cases, row->key.on[AXIS_CASE]);
        if (cases.count <= MOST_OWN_CALLS)
            say_own_call(draft, row, view_whole_run(draft->view, run)->entry);
    }
    if (cases.count > MOST_OWN_CALLS)
        document_item(&draft->doc, "Cases of plug-ins that only the table has: %zu more.",
                      cases.count - MOST_OWN_CALLS);
}

static void find_coarse_clock(struct draft *draft, const struct run *run)
{
    const struct row *coarse = run_headline(run, TRAIT_COARSE_TIME, "libc");
    const struct row *precise = run_headline(run, TRAIT_PRECISE_TIME, "libc");
    if (!contrast_rows(coarse, precise) || row_cost(coarse).value > row_cost(precise).value)
        return;
    /* It stood still, or the precise clock is no finer. */
    if (bound_of_step(coarse) || row_least_step(precise) > row_most_step(coarse) / 2)
        return;
    const struct number every =
        coarse->step.kind ? number_step(coarse) : number_duration(coarse->resolution_ns);
    const char *step = names_around("every ", every.text, "");
    document_item(&draft->doc, "The coarse clock costs just %s, but advances only %s.",
                  draft_cost_words(draft, coarse), names_or(step, "with the kernel's tick"));
}

/* For a run of cases that no other finding speaks of. */
static void find_extremes(struct draft *draft, const struct run *run)
{
    const struct row *least = NULL, *most = NULL;
    EACH_ROW (row, run->result) {
        if (!row_has_cost(row) || (working_set_of(&row->key).size && !run_is_usual(run, &row->key)))
            continue;
        if (!least || row_cost(row).value < row_cost(least).value)
            least = row;
        if (!most || row_cost(row).value > row_cost(most).value)
            most = row;
    }
    if (least && contrast_rows(least, most))
        document_item(&draft->doc, "Costs range from %s for %s to %s for %s.",
                      draft_cost_words(draft, least), names_row(&least->key),
                      draft_cost_words(draft, most), names_row(&most->key));
    else if (least && least != most)
        document_item(&draft->doc, "%s costs %s and %s %s: no clear difference.",
                      names_row(&least->key), draft_cost_words(draft, least), names_row(&most->key),
                      draft_cost_words(draft, most));
    else if (least)
        document_item(&draft->doc, "%s costs %s.", names_row(&least->key),
                      draft_cost_words(draft, least));
    else
        document_item(&draft->doc, "No row has a time that describes real hardware.");
}

void findings_add_of_run(struct draft *draft, const struct run *run)
{
    static void (*const finders[])(struct draft *, const struct run *) = {
        find_own_calls,          find_precise_clock, entry_find_detours,
        entry_find_cost,         find_coarse_clock,  crossings_find,
        disturbance_find_stalls, variants_find,      latency_find,
    };
    const size_t before = draft->doc.block_count;
    for (size_t i = 0; i < G_N_ELEMENTS(finders); i++)
        finders[i](draft, run);
    if (draft->doc.block_count == before)
        find_extremes(draft, run);
}

static const char *place_of(const struct draft *draft, const struct run *run)
{
    return draft->view->count > 1 ? text_of(" in %s", run->result->name) : "";
}

void findings_add_circumstances(struct draft *draft, const struct run *run)
{
    const struct result *result = run->result;
    const double rows = meta_number(result, "entry.changed_rows");
    if (meta_is_traced(result))
        document_item(&draft->doc,
                      "The run%s was traced, so its figures are not what calls cost here: run "
                      "again without strace or a debugger.",
                      place_of(draft, run))
            ->mark = MARK_BAD;
    if (meta_is_unpinned(result))
        document_item(&draft->doc, "The run%s was unpinned%s.", place_of(draft, run),
                      names_around(": ", meta_get(result, "cpu.pinning_note"), ""))
            ->mark = MARK_NOTICE;
    if (meta_switched_clocksource(result))
        document_item(&draft->doc, "The clocksource changed from %s to %s during the run%s.%s",
                      meta_get(result, "clocksource.before"), meta_get(result, "clocksource.after"),
                      place_of(draft, run),
                      isnan(rows) ? " Kernel entry was probed only before that." : "")
            ->mark = MARK_BAD;
    if (rows > 0)
        document_item(&draft->doc,
                      "%.0f %s began or ceased to enter the kernel during the run%s. Such a row "
                      "counts as entering it, and its time may mix both ways: run again.",
                      rows, rows == 1 ? "row" : "rows", place_of(draft, run))
            ->mark = MARK_BAD;
    steps_find(draft, run);
}

void findings_add_failures(struct draft *draft, const struct run *run)
{
    g_auto(auto_strings) failed = {0};
    EACH_ROW (row, run->result)
        if (row->status == STATUS_FAILED)
            strings_add(&failed, names_row(&row->key));
    if (failed.count)
        document_item(&draft->doc, "Measuring failed for %s%s.", names_short_list(&failed, 2),
                      place_of(draft, run))
            ->mark = MARK_BAD;
}
