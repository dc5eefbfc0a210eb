/* Several results side by side. The verdicts are compare's business; this only points. */
#include "report/estimate.h"
#include "report/sections/sections.h"
#include "results/compare/machine.h"

/* Up to this many results, columns bear their names. */
enum { FEW = 3, LONGEST_COLUMN_NAME = 16 };
/* More results than this split a table, which then shows the headline cases only. */
enum { MOST_ON_SCREEN = 7, BRIEF_LINES = 20 };

static struct words column_name(const struct view *view, const struct run *run)
{
    for (size_t i = 0; i < view->count; i++)
        if (view->count > FEW || strlen(view->runs[i].name) > LONGEST_COLUMN_NAME)
            return words_of("#%td", run - view->runs + 1);
    return words_of("%s", run->name);
}

/* On one CPU model, a difference that the clock speed accounts for is none. */
static bool times_differ(const struct view *view, const struct run *from, const struct run *to,
                         struct key key)
{
    const struct row *base = run_find(from, key), *row = run_find(to, key);
    if (!row || !costs_differ_much(view, base, row))
        return false;
    struct row at_same_speed = *row;
    at_same_speed.figures.ns = estimate_scaled(row->figures.ns, to->ghz / from->ghz);
    return !same_cpu_model(from->result, to->result) || !row_is_timed(&at_same_speed) ||
           costs_differ_much(view, base, &at_same_speed);
}

static bool row_differs(const struct view *view, const struct run *run, struct key key)
{
    const struct row *base = run_find(view->baseline, key), *row = run_find(run, key);
    if (!base || !row)
        return false;
    const bool entries_known = base->entry != ENTRY_UNKNOWN && row->entry != ENTRY_UNKNOWN;
    return base->status != row->status || (entries_known && base->entry != row->entry) ||
           times_differ(view, view->baseline, run, key);
}

static size_t results_with(const struct view *view, struct key key)
{
    size_t count = 0;
    for (size_t i = 0; i < view->count; i++)
        count += run_find(&view->runs[i], key) != NULL;
    return count;
}

static bool line_differs(const struct view *view, struct key key)
{
    for (size_t i = 0; i < view->count; i++)
        if (row_differs(view, &view->runs[i], key))
            return true;
    return false;
}

struct keys all_keys(const struct view *view)
{
    struct keys keys = {0};
    for (const struct run *run = view->runs; run < view->runs + view->count; run++)
        for (size_t i = 0; i < run->result->row_count; i++)
            keys_add(&keys, run->result->rows[i].key);
    return keys;
}

/* The rows that two results have, or all if there is none. */
static struct keys shared_keys(const struct view *view, const struct keys *all, bool changed_first)
{
    struct keys lines = {0};
    for (size_t least = 2; least > 0 && !lines.count; least--)
        for (int any = !changed_first; any < 2; any++)
            for (size_t i = 0; i < all->count; i++)
                if (results_with(view, all->items[i]) >= least &&
                    (any || line_differs(view, all->items[i])))
                    keys_add(&lines, all->items[i]);
    return lines;
}

static void add_change_cell(struct draft *draft, struct table *table, const struct run *run,
                            struct key key)
{
    const struct row *base = run_find(draft->view->baseline, key), *row = run_find(run, key);
    const bool real = row_is_real(base) && row_is_real(row);
    struct cell *cell =
        add_ratio_cell(table, real ? estimate_ratio(cost_of(row), cost_of(base)) : cost_of(NULL));
    if (row_differs(draft->view, run, key)) {
        add_sign(draft, cell, SIGN_DIFFERS);
        cell->mark = MARK_NOTICE;
    }
}

static void add_table(struct draft *draft, const struct keys *lines, bool costs, bool ratios)
{
    const struct view *view = draft->view;
    const struct run *end = view->runs + view->count;
    struct table *table = begin_row_table(draft);
    for (const struct run *run = view->runs; costs && run < end; run++)
        table_column(table, ALIGN_NUMBER, "%s", column_name(view, run).text);
    for (const struct run *run = view->runs; ratios && run < end; run++)
        if (run != view->baseline)
            table_column(table, ALIGN_NUMBER, "%s", costs ? "ratio" : column_name(view, run).text);
    for (size_t line = 0; line < lines->count; line++) {
        const struct key key = lines->items[line];
        add_key_cells(table, &key, AXIS_NONE);
        for (const struct run *run = view->runs; costs && run < end; run++)
            add_cost_cell(draft, table, run, run_find(run, key), digits_for(draft, view->count));
        for (const struct run *run = view->runs; ratios && run < end; run++)
            if (run != view->baseline)
                add_change_cell(draft, table, run, key);
    }
    if (!costs && !view->options->relative)
        fold_if_long(draft, table, "Ratios");
    end_table(draft, table);
}

void add_side_by_side(struct draft *draft)
{
    const struct view *view = draft->view;
    const bool pair = view->count == 2, relative = view->options->relative;
    struct keys all = all_keys(view);
    struct keys shared = shared_keys(view, &all, draft->mail);
    const bool brief = !draft->full && !draft->mail && view->count > MOST_ON_SCREEN;
    struct keys lines = keys_selection(&shared, brief ? BRIEF_LINES : SIZE_MAX);
    document_heading(&draft->doc, "Side by side");
    if (pair || !relative) {
        document_paragraph(&draft->doc, "Cost per call, in %s%s%s.", view->unit,
                           pair ? ", and its ratio to that of " : "",
                           pair ? view->baseline->name : "");
        add_table(draft, &lines, true, pair);
    }
    if (!pair && (relative || draft->full)) {
        document_paragraph(&draft->doc, "Cost as a multiple of that in %s.", view->baseline->name);
        add_table(draft, &lines, false, true);
    }
    if (lines.count < shared.count)
        document_note(&draft->doc, "These are %zu of %zu rows; report --full shows all.",
                      lines.count, shared.count);
    else if (lines.count < all.count)
        document_note(&draft->doc, "Rows that only one result has are left out here: %zu.",
                      all.count - lines.count);
    keys_free(&lines);
    keys_free(&shared);
    keys_free(&all);
}

static void find_range(struct draft *draft, const char *case_name, const char *path)
{
    const struct view *view = draft->view;
    const struct run *runs[2] = {NULL, NULL};
    const struct row *least = NULL, *most = NULL;
    size_t count = 0;
    for (const struct run *run = view->runs; run < view->runs + view->count; run++) {
        const struct row *row = run_find(run, key_usual(case_name, path));
        count += row_is_real(row);
        if (row_is_real(row) && (!least || row->figures.ns.value < least->figures.ns.value))
            least = row, runs[0] = run;
        if (row_is_real(row) && (!most || row->figures.ns.value > most->figures.ns.value))
            most = row, runs[1] = run;
    }
    if (count < 2)
        return;
    if (times_differ(view, runs[0], runs[1], least->key))
        document_item(&draft->doc, "%s by %s costs from %s in %s to %s in %s, which is %s as much.",
                      case_name, path, cost_words(view, least).text, runs[0]->name,
                      cost_words(view, most).text, runs[1]->name,
                      number_ratio(estimate_ratio(most->figures.ns, least->figures.ns)).text);
    else
        document_item(&draft->doc, "%s by %s costs from %s to %s: no clear difference%s.",
                      case_name, path, cost_words(view, least).text, cost_words(view, most).text,
                      costs_differ_much(view, least, most) ? " beyond that of the clock speed"
                                                           : "");
}

static void find_slow_paths(struct draft *draft)
{
    const struct view *view = draft->view;
    struct strings names = {0};
    for (const struct run *run = view->runs; run < view->runs + view->count; run++) {
        const struct row *row = run_timed(run, PRECISE_CLOCK, "libc");
        if (row && row->entry == ENTRY_KERNEL)
            strings_add(&names, run->name);
    }
    if (names.count)
        document_item(&draft->doc, PRECISE_CLOCK " by libc enters the kernel in %s.",
                      list_words(&names, 4).text)
            ->mark = MARK_BAD;
    strings_free(&names);
}

static void find_changed_rows(struct draft *draft)
{
    const struct view *view = draft->view;
    const struct run *other = &view->runs[view->baseline == view->runs];
    const struct row *largest[2] = {NULL, NULL};
    size_t compared = 0, changed = 0;
    double factor = 0;
    for (size_t i = 0; i < other->result->row_count; i++) {
        const struct row *row = &other->result->rows[i], *base = run_find(view->baseline, row->key);
        compared += base && (row_is_timed(base) || row_is_timed(row));
        changed += row_differs(view, other, row->key) && (row_is_timed(base) || row_is_timed(row));
        const double own = fabs(log(cost_of(row).value / cost_of(base).value));
        if (times_differ(view, view->baseline, other, row->key) && own > factor)
            largest[0] = base, largest[1] = row, factor = own;
    }
    if (largest[0])
        document_item(&draft->doc,
                      "From %s to %s, %zu of %zu rows differ; most of all %s, from %s to %s.",
                      view->baseline->name, other->name, changed, compared,
                      row_words(&largest[0]->key, AXIS_NONE).text,
                      cost_words(view, largest[0]).text, cost_words(view, largest[1]).text);
    else if (changed)
        document_item(&draft->doc, "%zu of %zu rows differ in kernel entry or in being available.",
                      changed, compared);
}

void find_in_results(struct draft *draft)
{
    find_slow_paths(draft);
    find_range(draft, PRECISE_CLOCK, "libc");
    find_range(draft, PRECISE_CLOCK, "syscall");
    const struct row *entry = run_entry_row(draft->view->baseline);
    if (entry)
        find_range(draft, entry->key.on[AXIS_CASE], entry->key.on[AXIS_PATH]);
    if (draft->view->count == 2)
        find_changed_rows(draft);
}
