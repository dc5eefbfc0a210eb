#include "report/pages/matrix/side_by_side.h"

#include <float.h>

#include "report/names.h"
#include "report/number.h"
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

struct number side_by_side_ratio(const struct row *row, const struct row *base)
{
    return number_bounded_ratio(estimate_ratio(row_cost(row), row_cost(base)),
                                bound_against(bound_of(row), bound_of(base)));
}

double side_by_side_change_size(const struct row *row, const struct row *base)
{
    return contrast_is_near_zero(base) || contrast_is_near_zero(row)
               ? DBL_MIN
               : fabs(log(row_cost(row).value / row_cost(base).value));
}

static void add_change_cell(struct draft *draft, struct table *table, const struct run *run,
                            struct key key)
{
    const struct row *base = run_find(draft->view->baseline, key), *row = run_find(run, key);
    const bool compares = contrast_compares(draft->view->baseline, run, key);
    struct cell *cell = compares && shows_differences(draft->view)
                            ? table_count(table, addition_of_counts(base, row).cost, "+")
                            : table_cell(table, "%s",
                                         compares && !contrast_is_near_zero(base)
                                             ? side_by_side_ratio(row, base).text
                                             : "");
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
        for (const struct run *run = view->runs; costs && run < view->runs + view->count; run++) {
            draft_cost_cell(draft, table, run, run_find(run, key),
                            draft_digits(draft, view->count));
            /* Such a mail has neither ratios nor findings to say so. */
            if (!ratios && draft_is_terse(draft) && view_row_differs(view, run, key))
                draft_sign(draft, &table->cells[table->cell_count - 1], SIGN_DIFFERS);
        }
        EACH_RUN (run, view)
            if (ratios && run != view->baseline)
                add_change_cell(draft, table, run, key);
    }
    if (!costs && !view->options->relative)
        draft_fold(draft, table, shows_differences(view) ? "Differences" : "Ratios");
    draft_end_table(draft, table);
}

/* Of its largest change; infinite where a result gained or lost the row, or its fast path. */
static double size_of_change(const struct view *view, struct key key)
{
    const struct row *base = run_find(view->baseline, key);
    double size = 0;
    EACH_RUN (run, view) {
        const struct row *row = run_find(run, key);
        if (view_row_differs(view, run, key))
            size =
                fmax(size, view_cost_differs(view, run, key) ? side_by_side_change_size(row, base)
                                                             : INFINITY);
    }
    return size;
}

static struct keys largest_changes(const struct view *view, const struct keys *rows, size_t most)
{
    g_autofree double *sizes = g_new(double, rows->count);
    for (size_t i = 0; i < rows->count; i++)
        sizes[i] = size_of_change(view, rows->items[i]);
    struct keys chosen = {0};
    while (chosen.count < most) {
        size_t best = 0;
        for (size_t i = 1; i < rows->count; i++)
            best = sizes[i] > sizes[best] ? i : best;
        if (!(sizes[best] > 0))
            break;
        keys_add(&chosen, rows->items[best]);
        sizes[best] = 0;
    }
    return chosen;
}

/* The largest changes, or if there is none the headline cases, as programs call them. */
static struct keys mail_keys(const struct view *view, const struct keys *shared)
{
    if (shared->count <= DRAFT_MAIL_LINES)
        return view_select(view, shared, DRAFT_MAIL_LINES);
    struct keys changed = largest_changes(view, shared, DRAFT_MAIL_LINES);
    if (changed.count)
        return changed;
    g_auto(auto_keys) by_libc = {0};
    for (size_t i = 0; i < shared->count; i++)
        if (g_str_equal(shared->items[i].on[AXIS_PATH], "libc"))
            keys_add(&by_libc, shared->items[i]);
    return view_select(view, by_libc.count ? &by_libc : shared, DRAFT_MAIL_LINES);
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
