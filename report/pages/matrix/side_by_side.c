#include "report/pages/matrix/side_by_side.h"

#include <float.h>

#include "report/names.h"
#include "report/number.h"
#include "report/pages/compare/doubts.h"
#include "report/pages/run/disturbance.h"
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

/* A row that --relative withheld has no time any more. */
static bool time_differs(const struct view *view, const struct run *run, struct key key)
{
    return row_is_timed(run_find(run, key)) && keys_has(&view->differing[run - view->runs], key);
}

static bool row_differs(const struct view *view, const struct run *run, struct key key)
{
    const struct row *base = run_find(view->baseline, key), *row = run_find(run, key);
    if (!base || !row)
        return false;
    const bool entries_known = base->entry != ENTRY_UNKNOWN && row->entry != ENTRY_UNKNOWN;
    return base->status != row->status || (entries_known && base->entry != row->entry) ||
           time_differs(view, run, key);
}

/* Whether at least `fewest` results have the row and, unless `any` will do, one of them differs. */
static bool is_shown(const struct view *view, struct key key, size_t fewest, bool any)
{
    size_t count = 0;
    EACH_RUN (run, view) {
        count += run_find(run, key) != NULL;
        any = any || row_differs(view, run, key);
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
    if (row_differs(draft->view, run, key))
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

void side_by_side_add(struct draft *draft)
{
    const struct view *view = draft->view;
    const char *baseline = view->baseline->result->name;
    const bool pair = view->count == 2, relative = view->options->relative;
    const bool brief = !draft->full && !draft->mail && view->count > MOST_ON_SCREEN;
    g_auto(auto_keys) all = view_keys(view), shared = shared_keys(view, &all, draft->mail);
    g_auto(auto_keys) lines = view_select(view, &shared, brief ? BRIEF_LINES : SIZE_MAX);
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
        document_note(&draft->doc, "These are %zu of %zu rows; report --full shows all.",
                      lines.count, shared.count);
    else if (lines.count < all.count)
        document_note(&draft->doc, "Rows that only one result has are left out here: %zu.",
                      all.count - lines.count);
}

void side_by_side_say_range(struct draft *draft, const struct cost_range *range)
{
    const struct row *least = run_find(range->least, range->key),
                     *most = run_find(range->most, range->key);
    const char *from = draft_cost_words(draft, least), *to = draft_cost_words(draft, most);
    const struct estimate more = addition_of_counts(least, most).cost;
    if (range->differs)
        document_item(&draft->doc, "%s costs from %s in %s to %s in %s, which is %s.",
                      names_row(&range->key), from, range->least->result->name, to,
                      range->most->result->name,
                      row_is_real(least) ? text_of("%s as much", ratio_of(most, least).text)
                                         : text_of("%s more", number_counted(more, "").text));
    else if (more.lo == 0 && more.hi == 0)
        document_item(&draft->doc, "%s costs %s, the same in each result that compares.",
                      names_row(&range->key), from);
    else
        document_item(
            &draft->doc, "%s costs from %s to %s: no clear difference%s.", names_row(&range->key),
            from, to,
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
        changed += row_differs(view, other, row->key);
        /* A change from next to nothing has no size to compare, and is quoted last. */
        const double size = contrast_is_near_zero(base) || contrast_is_near_zero(row)
                                ? DBL_MIN
                                : fabs(log(row_cost(row).value / row_cost(base).value));
        if (time_differs(view, other, row->key) && size > largest)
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
    for (size_t i = 0; i < draft->view->range_count; i++)
        side_by_side_say_range(draft, &draft->view->ranges[i]);
    if (draft->view->count != 2)
        return;
    find_changed_rows(draft);
    EACH_RUN (run, draft->view)
        disturbance_find_stalls(draft, run);
}
