#include "report/pages/matrix/side_by_side.h"

#include <float.h>

#include "report/names.h"
#include "report/number.h"
#include "report/pages/compare/doubts.h"
#include "report/pages/run/disturbance.h"
#include "report/pages/run/entry.h"
#include "results/analysis/addition.h"
#include "util/text.h"

/* More results than this split a table, which then shows the headline cases only. */
enum { MOST_ON_SCREEN = 7, BRIEF_LINES = 20 };

static void add_column(struct table *table, const struct view *view, const struct run *run,
                       const char *unit)
{
    table_column(table, ALIGN_NUMBER, "%s%s", run->result->name, unit)->short_title =
        text_of("#%td%s", run - view->runs + 1, unit);
}

static bool mixes_measures(const struct view *view)
{
    EACH_RUN (run, view)
        if (run->measure != view->baseline->measure)
            return true;
    return false;
}

/* Counts are set against each other by their difference: their ratio would pass for a speed-up. */
static bool shows_differences(const struct view *view)
{
    return view->baseline->measure == MEASURE_INSTRUCTIONS;
}

static bool compares_any(const struct view *view, const struct keys *lines)
{
    EACH_RUN (run, view)
        for (size_t i = 0; run != view->baseline && i < lines->count; i++)
            if (contrast_compares(view->baseline, run, lines->items[i]))
                return true;
    return false;
}

/* Whether at least `fewest` results have the row and, unless `any` will do, one of them differs. */
static bool is_shown(const struct view *view, struct key key, size_t fewest, bool any)
{
    size_t count = 0;
    EACH_RUN (run, view) {
        count += run_find(run, key) != NULL;
        any = any || view_row_differs(view, run, key);
    }
    return any && count >= fewest;
}

/* The rows that two results have, or all if there is none. */
static struct keys shared_keys(const struct view *view, const struct keys *all, bool changed_first)
{
    struct keys lines = {0};
    for (size_t fewest = 2; fewest > 0 && !lines.count; fewest--)
        for (int any = !changed_first; any < 2; any++)
            for (size_t i = 0; i < all->count; i++)
                if (is_shown(view, all->items[i], fewest, any))
                    keys_add(&lines, all->items[i]);
    return lines;
}

static struct number ratio_of(const struct row *row, const struct row *base)
{
    return number_bounded_ratio(estimate_ratio(row_cost(row), row_cost(base)),
                                bound_against(bound_of(row), bound_of(base)));
}

static void add_change_cell(struct draft *draft, struct table *table, const struct run *run,
                            struct key key)
{
    const struct row *base = run_find(draft->view->baseline, key), *row = run_find(run, key);
    const bool compares = contrast_compares(draft->view->baseline, run, key);
    struct cell *cell =
        compares && shows_differences(draft->view)
            ? table_count(table, addition_of_counts(base, row).cost, "+")
            : table_cell(table, "%s",
                         compares && !contrast_is_near_zero(base) ? ratio_of(row, base).text : "");
    if (view_row_differs(draft->view, run, key))
        draft_sign(draft, cell, SIGN_DIFFERS);
}

static void add_table(struct draft *draft, const struct keys *lines, bool costs, bool ratios)
{
    const struct view *view = draft->view;
    struct table *table = draft_row_table(draft);
    const char *change = shows_differences(view) ? "added" : "ratio";
    const bool mixed = mixes_measures(view);
    for (size_t i = 0; costs && i < view->count; i++)
        add_column(table, view, &view->runs[i],
                   mixed ? text_of(", %s", view_unit(view, view->runs[i].measure)) : "");
    if (ratios && costs)
        table_column(table, ALIGN_NUMBER, "%s", change);
    EACH_RUN (run, view)
        if (!costs && run != view->baseline)
            add_column(table, view, run, "");
    for (size_t line = 0; line < lines->count; line++) {
        const struct key key = lines->items[line];
        draft_key_cells(table, &key, AXIS_NONE);
        for (size_t i = 0; costs && i < view->count; i++)
            draft_cost_cell(draft, table, &view->runs[i], run_find(&view->runs[i], key),
                            draft_digits(draft, view->count));
        EACH_RUN (run, view)
            if (ratios && run != view->baseline)
                add_change_cell(draft, table, run, key);
    }
    if (!costs && !view->options->relative)
        draft_fold(draft, table, shows_differences(view) ? "Differences" : "Ratios");
    draft_end_table(draft, table);
}

/* The rows that differ, or if none does the headline cases, as programs call them. */
static struct keys mail_keys(const struct view *view, const struct keys *shared)
{
    g_auto(auto_keys) changed = {0}, by_libc = {0};
    for (size_t i = 0; i < shared->count; i++) {
        if (is_shown(view, shared->items[i], 1, false))
            keys_add(&changed, shared->items[i]);
        if (g_str_equal(shared->items[i].on[AXIS_PATH], "libc"))
            keys_add(&by_libc, shared->items[i]);
    }
    const struct keys *from = shared->count <= DRAFT_MAIL_LINES ? shared
                              : changed.count                   ? &changed
                              : by_libc.count                   ? &by_libc
                                                                : shared;
    return view_select(view, from, DRAFT_MAIL_LINES);
}

static void note_other_rows(struct draft *draft, const struct keys *all, const struct keys *shown)
{
    size_t differing = 0;
    for (size_t i = 0; i < all->count; i++)
        differing +=
            !keys_has(shown, all->items[i]) && is_shown(draft->view, all->items[i], 1, false);
    document_note(&draft->doc, "Not shown: %s, of which %s. See --full or --case.",
                  names_count(all->count - shown->count, "row"),
                  differing > 1 ? text_of("%zu differ", differing)
                                : text_of("%s differs", differing ? "one" : "none"));
}

void side_by_side_add(struct draft *draft)
{
    const struct view *view = draft->view;
    const char *baseline = view->baseline->result->name;
    const bool pair = view->count == 2, relative = view->options->relative;
    const bool brief = !draft->full && !draft->mail && view->count > MOST_ON_SCREEN;
    g_auto(auto_keys) all = view_keys(view), shared = shared_keys(view, &all, draft->mail);
    g_auto(auto_keys) lines = draft_is_brief_mail(draft)
                                  ? mail_keys(view, &shared)
                                  : view_select(view, &shared, brief ? BRIEF_LINES : SIZE_MAX);
    if (!draft_is_terse(draft))
        document_heading(&draft->doc, "Side by side");
    const bool compares = compares_any(view, &lines), counts = shows_differences(view);
    if (pair || !relative || !compares) {
        document_paragraph(&draft->doc, "%s%s.",
                           mixes_measures(view) ? "Each column has its own unit, per call"
                                                : draft_cells_words(draft, view->baseline, ""),
                           pair && compares
                               ? text_of(", and %s of %s",
                                         counts ? "what is added to those" : "its ratio to that",
                                         baseline)
                               : "");
        add_table(draft, &lines, true, pair && compares);
    }
    if (!pair && compares && (relative || draft->full)) {
        document_paragraph(&draft->doc, "%s in %s.",
                           counts ? "Instructions added to those" : "Cost as a multiple of that",
                           baseline);
        add_table(draft, &lines, false, true);
    }
    if (lines.count < shared.count)
        note_other_rows(draft, &shared, &lines);
    else if (lines.count < all.count)
        document_note(&draft->doc, "Rows that only one result has are left out here: %zu.",
                      all.count - lines.count);
}

/* For the cost of kernel entry, where no bill prices what the two differ in. */
static const char *mitigations_of_ends(const struct view *view, const struct row *row,
                                       const struct run *first, const struct run *second)
{
    const char *of_first = entry_mitigations(first->result),
               *of_second = entry_mitigations(second->result);
    if (!row_has(row, TRAIT_MINIMAL) || view->bills.count || !*of_first || !*of_second ||
        g_str_equal(of_first, of_second))
        return "";
    return text_of(" Active mitigations in %s: %s. In %s: %s.", first->result->name, of_first,
                   second->result->name, of_second);
}

/* Of two results, from the baseline to the other. Of more, from the cheapest to the dearest. */
void side_by_side_say_range(struct draft *draft, const struct cost_range *range)
{
    const bool fell = draft->view->count == 2 && range->most == draft->view->baseline;
    const struct run *first = fell ? range->most : range->least,
                     *second = fell ? range->least : range->most;
    const struct row *from = run_find(first, range->key), *to = run_find(second, range->key);
    const struct estimate more = addition_of_counts(fell ? to : from, fell ? from : to).cost;
    const char *costs =
        text_of(draft->view->count == 2 ? "%s costs %s in %s and %s in %s"
                                        : "%s costs from %s in %s to %s in %s",
                names_row(&range->key), draft_cost_words(draft, from), first->result->name,
                draft_cost_words(draft, to), second->result->name);
    if (range->differs)
        document_item(&draft->doc, "%s, which is %s.%s", costs,
                      row_is_real(from) ? text_of("%s as much", ratio_of(to, from).text)
                                        : text_of("%s %s", number_counted(more, "").text,
                                                  fell ? "fewer" : "more"),
                      mitigations_of_ends(draft->view, from, first, second));
    else if (more.lo == 0 && more.hi == 0)
        document_item(&draft->doc, "%s costs %s, the same in each result that compares.",
                      names_row(&range->key), draft_cost_words(draft, from));
    else
        document_item(
            &draft->doc, "%s: no clear difference%s.", costs,
            range->by_clock
                ? " beyond that of the clock speed"
                : names_around(", since ", doubts_of_disturbance(range->disturbance), ""));
}

static void find_slow_paths(struct draft *draft)
{
    const char *clock = view_headline(draft->view, TRAIT_PRECISE_TIME);
    g_auto(auto_strings) names = {0};
    EACH_RUN (run, draft->view) {
        const struct row *row = run_timed(run, clock, "libc");
        if (row && row->entry == ENTRY_KERNEL)
            strings_add(&names, run->result->name);
    }
    if (names.count)
        document_item(&draft->doc, "%s by libc enters the kernel in %s.", clock,
                      names_short_list(&names, 4))
            ->mark = MARK_BAD;
}

static void find_changed_rows(struct draft *draft)
{
    const struct view *view = draft->view;
    const struct run *other = &view->runs[view->baseline == view->runs];
    const struct row *from = NULL, *to = NULL;
    size_t compared = 0, changed = 0;
    double largest = 0;
    EACH_ROW (row, other->result) {
        const struct row *base = run_find(view->baseline, row->key);
        if (!base || !(row_is_timed(base) || row_is_timed(row)))
            continue;
        compared++;
        changed += view_row_differs(view, other, row->key);
        /* A change from next to nothing has no size to compare, and is quoted last. */
        const double size = contrast_is_near_zero(base) || contrast_is_near_zero(row)
                                ? DBL_MIN
                                : fabs(log(row_cost(row).value / row_cost(base).value));
        if (view_cost_differs(view, other, row->key) && size > largest)
            from = base, to = row, largest = size;
    }
    if (from)
        document_item(
            &draft->doc, "From %s to %s, %zu of %zu rows differ; most of all %s, from %s to %s.",
            view->baseline->result->name, other->result->name, changed, compared,
            names_row(&from->key), draft_cost_words(draft, from), draft_cost_words(draft, to));
    else if (changed)
        document_item(&draft->doc, "%zu of %zu rows differ in kernel entry or in being available.",
                      changed, compared);
}

void side_by_side_find(struct draft *draft)
{
    find_slow_paths(draft);
    for (size_t i = 0; !draft_is_terse(draft) && i < draft->view->range_count; i++)
        side_by_side_say_range(draft, &draft->view->ranges[i]);
    if (draft->view->count != 2)
        return;
    find_changed_rows(draft);
    EACH_RUN (run, draft->view)
        disturbance_find_stalls(draft, run);
}
