#include "report/render/derived.h"

#include "report/as_run.h"
#include "results/analysis/addition.h"

/* As in the tables, a figure that rests on a bound has no interval. */
static struct estimate unless_bound(struct estimate figure, const struct row *a,
                                    const struct row *b)
{
    return bound_within_run(a, b) ? estimate_bare(figure.value) : figure;
}

static struct estimate speed_up(const struct run *run, const struct row *row)
{
    const struct row *syscall =
        row ? run_find(run, key_with(row->key, AXIS_PATH, "syscall")) : NULL;
    return row_is_real(row) && row_is_real(syscall) && !row_is_by(row, "syscall")
               ? unless_bound(contrast_ratio(syscall, row), row, syscall)
               : estimate_bare(NAN);
}

static struct estimate entry_ratio(const struct run *run, const struct row *row)
{
    const struct row *entry = run->entry;
    return row_is_real(row) && row_is_real(entry) && !key_equal(&row->key, &entry->key) &&
                   run_is_usual(run, &row->key)
               ? unless_bound(contrast_ratio_by_cycles(row, entry), row, entry)
               : estimate_bare(NAN);
}

static void put_baseline(struct record *record, const struct view *view, const struct run *run,
                         const struct row *row)
{
    const struct row *base =
        row && run != view->baseline ? run_find(view->baseline, row->key) : NULL;
    const bool compares = base && contrast_compares(view->baseline, run, row->key);
    const bool divides = compares && row_is_real(row) && !contrast_is_near_zero(base);
    record_estimate(record, "baseline_ratio",
                    divides ? unless_bound(estimate_ratio(row_cost(row), row_cost(base)), row, base)
                            : estimate_bare(NAN));
    record_estimate(record, "baseline_added_instructions",
                    compares ? addition_of_counts(base, row).cost : estimate_bare(NAN));
    record_figure(record, "differs", base ? (double)view_row_differs(view, run, row->key) : NAN);
}

static double rank_of(const struct ranking *ranking, const struct row *row)
{
    for (size_t i = 0; i < ranking->count; i++)
        if (ranking->items[i].row == row && ranking->items[i].rank)
            return (double)ranking->items[i].rank;
    return NAN;
}

static void put_condition(struct record *record, const struct view *view, const struct run *run,
                          const struct ranking *ranking, const struct row *row)
{
    const bool added = row_has_cost(row) && !key_is_usual_on(&row->key, AXIS_CONDITION) &&
                       row_has_cost(run_plain(run, row));
    record_estimate(record, "added_instructions",
                    added ? addition_of_counts(run_plain(run, row), row).cost : estimate_bare(NAN));
    record_figure(record, "added_clear",
                  added ? (double)contrast_condition(run, row, view->floor) : NAN);
    record_figure(record, "rank", rank_of(ranking, row));
}

void derived_put(struct record *record, const struct view *view, const struct run *run,
                 const struct ranking *ranking, const struct row *row)
{
    const double as_run = 100 * (as_run_ns(row) / row_times(row)->ns.value - 1);
    record_text(record, "bound", bound_name(row_is_real(row) ? view_bound(view, row) : BOUND_NONE));
    record_estimate(record, "speed_up", speed_up(view_whole_run(view, run), row));
    record_figure(record, "as_run_pct", isfinite(as_run) ? as_run : NAN);
    record_estimate(record, "entry_ratio", entry_ratio(view_whole_run(view, run), row));
    put_baseline(record, view, run, row);
    put_condition(record, view, run, ranking, row);
}
