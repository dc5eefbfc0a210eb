#include "report/pages/run/plots.h"

#include "report/pages/bars.h"
#include "report/pages/draft_plot.h"
#include "report/pages/run/cases.h"
#include "report/pages/run/clocks.h"
#include "report/pages/run/crossings.h"
#include "util/text.h"

enum { MOST_SPREAD_CASES = 12 };

struct plot *plots_begin_spread(struct draft *draft, const struct run *run, const char *title)
{
    struct plot *plot =
        draft_plot(draft, run, PLOT_ROWS, "spread", title, "Disturbed batches are included.");
    plot->has_ranges = true;
    plot->lines_note =
        "point: the median batch; thick line: the middle half; thin line: 5th to 95th percentile";
    return plot;
}

void plots_add_spread(const struct draft *draft, struct plot *plot, const char *category,
                      const struct row *row)
{
    if (!row_is_real(row) || isnan(row->figures.ns_p05))
        return;
    const struct figures *of = &row->figures;
    const char *path = row->key.on[AXIS_PATH];
    struct plot_point *point = plot_add(plot, plot_series(plot, path, path), category,
                                        estimate_within(of->ns_all, of->ns_p05, of->ns_p95));
    if (draft_plot_mark(draft, plot, point, row)) {
        point->box_lo = of->ns_p25;
        point->box_hi = of->ns_p75;
    }
}

static void plot_grid(const struct draft *draft, struct plot *plot, const struct run *run,
                      const struct keys *cases, const struct keys *paths, bool spread)
{
    for (size_t line = 0; line < cases->count; line++) {
        for (size_t i = 0; i < paths->count; i++) {
            const char *name = cases->items[line].on[AXIS_CASE],
                       *path = paths->items[i].on[AXIS_PATH];
            if (spread)
                plots_add_spread(draft, plot, name, run_timed(run, name, path));
            else
                draft_plot_cost(draft, plot, plot_series(plot, path, path), name,
                                run_timed(run, name, path));
        }
    }
}

/* The name of a sized case without its size; NULL for any other row. */
static const char *series_of(const struct row *row)
{
    const char *name = row->key.on[AXIS_CASE], *dash = strrchr(name, '-');
    return row->traits.bytes && dash ? text_of("%.*s", (int)(dash - name), name) : NULL;
}

static int by_size(const void *left, const void *right)
{
    const struct row *a = *(const struct row *const *)left, *b = *(const struct row *const *)right;
    return (a->traits.bytes > b->traits.bytes) - (a->traits.bytes < b->traits.bytes);
}

/* A curve joins its points in the order of adding, so the rows are sorted by size first. */
static void add_curves(const struct draft *draft, struct plot *plot, const struct run *run,
                       const char *series)
{
    g_autoptr(GPtrArray) rows = g_ptr_array_new();
    EACH_ROW (row, run->result)
        if (series_of(row) == series && run_is_usual(run, &row->key))
            g_ptr_array_add(rows, row);
    g_ptr_array_sort(rows, by_size);
    if (!rows->len || by_size(&rows->pdata[0], &rows->pdata[rows->len - 1]) == 0)
        return;
    for (size_t i = 0; i < rows->len; i++) {
        const struct row *row = rows->pdata[i];
        const char *path = row->key.on[AXIS_PATH];
        const char *name =
            draft->view->count > 1 ? text_of("%s, %s", draft_plot_name(run), path) : path;
        draft_plot_cost_xy(draft, plot, plot_series(plot, name, path), row->traits.bytes, row);
    }
}

static void add_size_plot(struct draft *draft, const char *series)
{
    const struct view *view = draft->view;
    const bool alone = view->count == 1;
    struct plot *plot =
        draft_plot(draft, alone ? view->runs : NULL, PLOT_CURVES, series,
                   text_of("Cost of %s by size", series),
                   "Where libc makes the system call, its line lies under that of syscall.");
    plot->x_label = "bytes per call";
    plot->log_x = true;
    EACH_RUN (run, view)
        if (view_shares_axis(view, run))
            add_curves(draft, plot, run, series);
}

void plots_add_by_size(struct draft *draft)
{
    g_autoptr(GHashTable) plotted = g_hash_table_new(NULL, NULL);
    EACH_RUN (run, draft->view)
        EACH_ROW (row, run->result)
            if (series_of(row) && g_hash_table_add(plotted, (void *)series_of(row)))
                add_size_plot(draft, series_of(row));
}

void plots_add_of_run(struct draft *draft, const struct run *run)
{
    if (!draft->page || !run->timed || run->measure == MEASURE_NONE)
        return;
    document_heading(&draft->doc, "Plots");
    if (crossings_stand_alone(run)) {
        crossings_plot(draft);
        return bars_add(draft);
    }
    bars_add(draft);
    clocks_plot(draft, run);
    g_auto(auto_grid) grid = cases_grid(run);
    g_auto(auto_keys) few = view_select(draft->view, &grid.cases, MOST_SPREAD_CASES);
    struct plot *costs = draft_plot(draft, run, PLOT_ROWS, "cost", "Cost by case and path", "");
    plot_grid(draft, costs, run, &grid.cases, &grid.paths, false);
    crossings_plot(draft);
    plots_add_by_size(draft);
    plot_grid(draft, plots_begin_spread(draft, run, "Spread of all batches"), run, &few,
              &grid.paths, true);
}
