#include "report/pages/run/variants.h"

#include "report/names.h"
#include "report/pages/draft_plot.h"
#include "report/pages/run/disturbance.h"
#include "results/meta.h"
#include "util/text.h"

enum { MOST_PLOTTED_ROWS = 16, MOST_CURVES = 7 };

typedef struct pivot {
    const struct run *run;
    enum axis axis;
    struct keys lines, columns; /* the first column is the main table's */
} auto_pivot;

static int by_threads(const void *a, const void *b)
{
    return (int)key_threads(a) - (int)key_threads(b);
}

/* Rows under a condition have their own section. No lines means that nothing varies. */
static struct pivot pivot_of(const struct run *run, enum axis axis)
{
    struct pivot pivot = {.run = run, .axis = axis};
    keys_add(&pivot.columns, run->usual);
    EACH_ROW (row, run->result) {
        if (!key_is_usual_on(&row->key, AXIS_CONDITION))
            continue;
        keys_add(&pivot.columns, key_with(run->usual, axis, row->key.on[axis]));
        keys_add(&pivot.lines, key_with(row->key, axis, run->usual.on[axis]));
    }
    if (pivot.columns.count < 2)
        keys_free(&pivot.lines);
    if (axis == AXIS_THREADS)
        qsort(pivot.columns.items, pivot.columns.count, sizeof(struct key), by_threads);
    return pivot;
}

static void pivot_free(struct pivot *pivot)
{
    keys_free(&pivot->lines);
    keys_free(&pivot->columns);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(auto_pivot, pivot_free)

static const struct row *pivot_row(const struct pivot *pivot, struct key line, size_t column)
{
    return run_find(pivot->run,
                    key_with(line, pivot->axis, pivot->columns.items[column].on[pivot->axis]));
}

static const char *column_words(const struct pivot *pivot, size_t column)
{
    return names_on_axis(&pivot->columns.items[column], pivot->axis);
}

/* In millions of calls per second; under --relative, in calls per unit. */
static struct estimate throughput(const struct draft *draft, const struct row *row)
{
    const double calls_per_s = row && row->status == STATUS_OK ? row_times(row)->calls_per_s : NAN;
    return estimate_bare(calls_per_s / (draft->view->options->relative ? 1 : 1e6));
}

static enum bound throughput_bound(const struct draft *draft, const struct row *row)
{
    return bound_against(BOUND_NONE, view_bound(draft->view, row));
}

static void add_table(struct draft *draft, const struct pivot *pivot, bool of_throughput)
{
    struct table *table = draft_row_table(draft);
    for (size_t column = 0; column < pivot->columns.count; column++)
        table_column(table, ALIGN_NUMBER, "%s", column_words(pivot, column));
    table_column(table, ALIGN_NUMBER, "as run");
    for (size_t line = 0; line < pivot->lines.count; line++) {
        const struct row *disturbed = NULL;
        draft_key_cells(table, &pivot->lines.items[line], pivot->axis);
        for (size_t column = 0; column < pivot->columns.count; column++) {
            const struct row *row = pivot_row(pivot, pivot->lines.items[line], column);
            disturbed = disturbance_worse(disturbed, row);
            if (of_throughput)
                table_bounded(table, throughput(draft, row), throughput_bound(draft, row));
            else
                draft_cost_cell(draft, table, pivot->run, row,
                                draft_digits(draft, pivot->columns.count));
        }
        disturbance_add_cell(draft, table, of_throughput ? NULL : disturbed);
    }
    draft_fold(draft, table, of_throughput ? "Throughput" : "Cost per call");
    draft_end_table(draft, table);
}

static void add_row_plot(struct draft *draft, const struct pivot *pivot, const char *name,
                         const char *title)
{
    struct plot *plot = draft_plot_along(draft, pivot->run, pivot->axis, PLOT_ROWS, name, title);
    g_auto(auto_keys) lines = view_select(draft->view, &pivot->lines, MOST_PLOTTED_ROWS);
    for (size_t line = 0; line < lines.count; line++)
        for (size_t column = 0; column < pivot->columns.count; column++)
            draft_plot_cost(draft, plot, column_words(pivot, column),
                            names_row_without(&lines.items[line], pivot->axis),
                            pivot_row(pivot, lines.items[line], column));
}

static void describe_workers(struct draft *draft, const struct pivot *pivot)
{
    static const char *const facts[][2] = {{"libc", ""}, {"linkage", ""}, {"bits", "-bit"}};
    for (size_t column = 0; column < pivot->columns.count; column++) {
        const char *worker = pivot->columns.items[column].on[AXIS_WORKER];
        g_autofree char *text = NULL;
        for (size_t i = 0; i < G_N_ELEMENTS(facts); i++) {
            const char *value = meta_of_worker(pivot->run->result, worker, facts[i][0]);
            if (*value)
                text_add(&text, ", ", "%s%s", value, facts[i][1]);
        }
        if (text)
            document_item(&draft->doc, "%s: %s", worker, text);
    }
}

static void add_workers_and_cpus(struct draft *draft, const struct run *run)
{
    for (enum axis axis = AXIS_WORKER; axis <= AXIS_CPU; axis++) {
        const bool workers = axis == AXIS_WORKER;
        g_auto(auto_pivot) pivot = pivot_of(run, axis);
        if (pivot.lines.count) {
            draft_section(draft, run, workers ? "Workers" : "CPUs");
            if (workers)
                describe_workers(draft, &pivot);
            add_row_plot(draft, &pivot, workers ? "workers" : "cpus",
                         workers ? "Cost by worker" : "Cost by CPU");
            document_paragraph(&draft->doc, "%s.", draft_cells_words(draft, run, ""));
            add_table(draft, &pivot, false);
        }
    }
}

/* Where room is short, rows that nearly repeat another give way. */
static struct keys curves_of(const struct view *view, const struct pivot *pivot)
{
    g_auto(auto_keys) distinct = {0};
    for (size_t i = 0; i < pivot->lines.count; i++) {
        const struct key *key = &pivot->lines.items[i];
        const char *path = key->on[AXIS_PATH];
        if (pivot->lines.count <= MOST_CURVES || g_str_equal(path, "libc") ||
            (g_str_equal(path, "syscall") &&
             view_case_has(view, key, TRAIT_HEADLINE | TRAIT_PRECISE_TIME)) ||
            (g_str_equal(path, "vdso") && view_case_has(view, key, TRAIT_RANDOM)))
            keys_add(&distinct, *key);
    }
    return view_select(view, distinct.count ? &distinct : &pivot->lines, MOST_CURVES);
}

static void add_scaling_plots(struct draft *draft, const struct pivot *pivot)
{
    struct plot *cost = draft_plot_along(draft, pivot->run, AXIS_THREADS, PLOT_CURVES, "threads",
                                         "Cost per call by threads");
    cost->caption = "A level line scales perfectly.";
    struct plot *total = draft_plot_along(draft, pivot->run, AXIS_THREADS, PLOT_CURVES,
                                          "throughput", "Throughput of all threads together");
    total->value_label =
        draft->view->options->relative ? "calls per unit" : "million calls per second";
    cost->x_label = total->x_label = "threads";
    g_auto(auto_keys) lines = curves_of(draft->view, pivot);
    for (size_t line = 0; line < lines.count; line++) {
        const char *name = names_row_without(&lines.items[line], AXIS_THREADS);
        plot_series(cost, name, lines.items[line].on[AXIS_PATH]);
        plot_series(total, name, lines.items[line].on[AXIS_PATH]);
        for (size_t column = 0; column < pivot->columns.count; column++) {
            const struct row *row = pivot_row(pivot, lines.items[line], column);
            const double threads = key_threads(&pivot->columns.items[column]);
            draft_plot_cost_xy(draft, cost, name, threads, row);
            struct plot_point *point = plot_add_xy(total, name, threads, throughput(draft, row));
            draft_plot_mark(draft, total, plot_bound(point, throughput_bound(draft, row)), row);
        }
    }
}

static void add_threads(struct draft *draft, const struct run *run)
{
    g_auto(auto_pivot) pivot = pivot_of(run, AXIS_THREADS);
    const bool has_throughput = run->measure == MEASURE_TIME;
    if (has_throughput && key_threads(&run->usual) > 1 && !pivot.lines.count)
        EACH_ROW (row, run->result)
            if (run_is_usual(run, &row->key))
                keys_add(&pivot.lines, row->key);
    if (pivot.lines.count) {
        draft_section(draft, run, "Threads");
        if (pivot.columns.count > 1) {
            add_scaling_plots(draft, &pivot);
            document_paragraph(&draft->doc, "%s.",
                               draft_cells_words(draft, run, " on each thread"));
            add_table(draft, &pivot, false);
        }
        if (!has_throughput)
            return;
        document_paragraph(&draft->doc, "Throughput of all threads together, in %s.",
                           draft->view->options->relative ? "calls per unit"
                                                          : "millions of calls per second");
        add_table(draft, &pivot, true);
    }
}

void variants_add(struct draft *draft, const struct run *run)
{
    add_workers_and_cpus(draft, run);
    add_threads(draft, run);
}

/* The pair of rows in one line of the pivot whose costs lie furthest apart, if any stands out. */
struct widest_gap {
    const struct row *base, *other;
    double factor;
    size_t compared;
};

static struct widest_gap find_widest_gap(const struct view *view, const struct pivot *pivot)
{
    struct widest_gap widest = {.factor = 1};
    for (size_t line = 0; line < pivot->lines.count; line++) {
        const struct row *base = pivot_row(pivot, pivot->lines.items[line], 0);
        for (size_t column = 1; column < pivot->columns.count; column++) {
            const struct row *other = pivot_row(pivot, pivot->lines.items[line], column);
            widest.compared += row_has_cost(base) && row_has_cost(other);
            if (!contrast_rows_much(pivot->run, base, other, view->floor))
                continue;
            const double ratio = row_cost(other).value / row_cost(base).value;
            if (fmax(ratio, 1 / ratio) > widest.factor)
                widest = (struct widest_gap){base, other, fmax(ratio, 1 / ratio), widest.compared};
        }
    }
    return widest;
}

static void find_along(struct draft *draft, const struct run *run, enum axis axis,
                       const char *things)
{
    g_auto(auto_pivot) pivot = pivot_of(run, axis);
    const struct widest_gap widest = find_widest_gap(draft->view, &pivot);
    if (widest.base)
        document_item(
            &draft->doc, "The largest difference between %s is in %s: %s with %s, %s with %s.",
            things, names_row_without(&widest.base->key, axis),
            draft_cost_words(draft, widest.base), names_on_axis(&widest.base->key, axis),
            draft_cost_words(draft, widest.other), names_on_axis(&widest.other->key, axis));
    else if (widest.compared)
        document_item(&draft->doc, "No difference in cost per call between %s stands out.", things);
}

void variants_find(struct draft *draft, const struct run *run)
{
    find_along(draft, run, AXIS_WORKER, "workers");
    find_along(draft, run, AXIS_CPU, "CPUs");
    find_along(draft, run, AXIS_THREADS, "thread counts");
}
