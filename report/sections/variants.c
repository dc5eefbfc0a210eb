/* Workers, CPUs and thread counts: the same rows, side by side along one axis. */
#include <stdlib.h>

#include "report/sections/sections.h"
#include "results/meta.h"
#include "util/text.h"

enum { MOST_PLOTTED_ROWS = 16, MOST_CURVES = 7 };

struct pivot {
    const struct run *run;
    enum axis axis;
    struct keys lines, columns; /* the first column is the main table's */
};

static int by_threads(const void *a, const void *b)
{
    return (int)key_threads(a) - (int)key_threads(b);
}

/* Rows under a condition have their own section. No lines means that nothing varies. */
static struct pivot pivot_of(const struct run *run, enum axis axis)
{
    struct pivot pivot = {.run = run, .axis = axis};
    keys_add(&pivot.columns, run->usual);
    for (size_t i = 0; i < run->result->row_count; i++) {
        const struct key *key = &run->result->rows[i].key;
        if (!g_str_equal(key->on[AXIS_CONDITION], "plain"))
            continue;
        keys_add(&pivot.columns, key_from(run->usual, axis, key));
        keys_add(&pivot.lines, key_from(*key, axis, &run->usual));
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

static const struct row *pivot_row(const struct pivot *pivot, struct key line, size_t column)
{
    return run_find(pivot->run, key_from(line, pivot->axis, &pivot->columns.items[column]));
}

static struct words column_words(const struct pivot *pivot, size_t column)
{
    return axis_words(&pivot->columns.items[column], pivot->axis);
}

/* In millions of calls per second; under --relative, in calls per unit. */
static double throughput(const struct draft *draft, const struct row *row)
{
    return row && row->status == STATUS_OK
               ? row->figures.calls_per_s / (draft->view->options->relative ? 1 : 1e6)
               : NAN;
}

static void add_table(struct draft *draft, const struct pivot *pivot, bool of_throughput)
{
    struct table *table = begin_row_table(draft);
    for (size_t column = 0; column < pivot->columns.count; column++)
        table_column(table, ALIGN_NUMBER, "%s", column_words(pivot, column).text);
    for (size_t line = 0; line < pivot->lines.count; line++) {
        add_key_cells(table, &pivot->lines.items[line], pivot->axis);
        for (size_t column = 0; column < pivot->columns.count; column++) {
            const struct row *row = pivot_row(pivot, pivot->lines.items[line], column);
            if (of_throughput)
                table_number(table, throughput(draft, row));
            else
                add_cost_cell(draft, table, pivot->run, row,
                              digits_for(draft, pivot->columns.count));
        }
    }
    fold_if_long(draft, table, of_throughput ? "Throughput" : "Cost per call");
    end_table(draft, table);
}

static void add_row_plot(struct draft *draft, const struct pivot *pivot, const char *name,
                         const char *title)
{
    struct plot *plot = begin_plot(draft, pivot->run, PLOT_ROWS, name, title, "");
    struct keys lines = keys_selection(&pivot->lines, MOST_PLOTTED_ROWS);
    for (size_t line = 0; line < lines.count; line++)
        for (size_t column = 0; column < pivot->columns.count; column++)
            plot_add(plot, column_words(pivot, column).text,
                     row_words(&lines.items[line], pivot->axis).text,
                     cost_of(pivot_row(pivot, lines.items[line], column)));
    keys_free(&lines);
}

static void describe_workers(struct draft *draft, const struct pivot *pivot)
{
    static const char *const facts[][2] = {{"libc", ""}, {"linkage", ""}, {"bits", "-bit"}};
    for (size_t column = 0; column < pivot->columns.count; column++) {
        const char *worker = pivot->columns.items[column].on[AXIS_WORKER];
        char *text = NULL;
        for (size_t i = 0; i < G_N_ELEMENTS(facts); i++) {
            const char *value =
                meta_get(pivot->run->result, words_of("worker.%s.%s", worker, facts[i][0]).text);
            if (*value)
                text_append(&text, "%s%s%s", text ? ", " : "", value, facts[i][1]);
        }
        if (text)
            document_item(&draft->doc, "%s: %s", worker, text);
        free(text);
    }
}

void add_workers_and_cpus(struct draft *draft, const struct run *run)
{
    for (enum axis axis = AXIS_WORKER; axis <= AXIS_CPU; axis++) {
        const bool workers = axis == AXIS_WORKER;
        struct pivot pivot = pivot_of(run, axis);
        if (pivot.lines.count) {
            begin_section(draft, run, workers ? "Workers" : "CPUs");
            if (workers)
                describe_workers(draft, &pivot);
            add_row_plot(draft, &pivot, workers ? "workers" : "cpus",
                         workers ? "Cost by worker" : "Cost by CPU");
            document_paragraph(&draft->doc, "Cost per call, in %s.", draft->view->unit);
            add_table(draft, &pivot, false);
        }
        pivot_free(&pivot);
    }
}

/* Where room is short, rows that nearly repeat another give way. */
static struct keys curves_of(const struct pivot *pivot)
{
    struct keys distinct = {0};
    for (size_t i = 0; i < pivot->lines.count; i++) {
        const struct key *key = &pivot->lines.items[i];
        if (pivot->lines.count <= MOST_CURVES || g_str_equal(key->on[AXIS_PATH], "libc") ||
            (g_str_equal(key->on[AXIS_PATH], "syscall") &&
             g_str_equal(key->on[AXIS_CASE], PRECISE_CLOCK)) ||
            (g_str_equal(key->on[AXIS_PATH], "vdso") &&
             g_str_has_prefix(key->on[AXIS_CASE], "getrandom")))
            keys_add(&distinct, *key);
    }
    struct keys curves = keys_selection(distinct.count ? &distinct : &pivot->lines, MOST_CURVES);
    keys_free(&distinct);
    return curves;
}

static void add_scaling_plots(struct draft *draft, const struct pivot *pivot)
{
    struct plot *cost = begin_plot(draft, pivot->run, PLOT_CURVES, "threads",
                                   "Cost per call by threads", "A level line scales perfectly.");
    struct plot *total = begin_plot(draft, pivot->run, PLOT_CURVES, "throughput",
                                    "Throughput of all threads together", "");
    total->value_label =
        draft->view->options->relative ? "calls per unit" : "million calls per second";
    cost->x_label = total->x_label = "threads";
    struct keys lines = curves_of(pivot);
    for (size_t line = 0; line < lines.count; line++) {
        const struct words name = row_words(&lines.items[line], AXIS_THREADS);
        for (size_t column = 0; column < pivot->columns.count; column++) {
            const struct row *row = pivot_row(pivot, lines.items[line], column);
            const double threads = key_threads(&pivot->columns.items[column]);
            plot_add_xy(cost, name.text, threads, cost_of(row));
            plot_add_xy(total, name.text, threads, without_interval(throughput(draft, row)));
        }
    }
    keys_free(&lines);
}

void add_threads(struct draft *draft, const struct run *run)
{
    struct pivot pivot = pivot_of(run, AXIS_THREADS);
    if (key_threads(&run->usual) > 1 && !pivot.lines.count)
        for (size_t i = 0; i < run->result->row_count; i++)
            if (is_usual(run, run->result->rows[i].key))
                keys_add(&pivot.lines, run->result->rows[i].key);
    if (pivot.lines.count) {
        begin_section(draft, run, "Threads");
        if (pivot.columns.count > 1) {
            add_scaling_plots(draft, &pivot);
            document_paragraph(&draft->doc, "Cost per call on each thread, in %s.",
                               draft->view->unit);
            add_table(draft, &pivot, false);
        }
        document_paragraph(&draft->doc, "Throughput of all threads together, in %s.",
                           draft->view->options->relative ? "calls per unit"
                                                          : "millions of calls per second");
        add_table(draft, &pivot, true);
    }
    pivot_free(&pivot);
}

/* The pair of rows in one line of the pivot whose costs lie furthest apart, if any stands out. */
struct contrast {
    const struct row *base, *other;
    double factor;
    size_t compared;
};

static struct contrast widest_contrast(const struct view *view, const struct pivot *pivot)
{
    struct contrast widest = {.factor = 1};
    for (size_t line = 0; line < pivot->lines.count; line++) {
        const struct row *base = pivot_row(pivot, pivot->lines.items[line], 0);
        for (size_t column = 1; column < pivot->columns.count; column++) {
            const struct row *other = pivot_row(pivot, pivot->lines.items[line], column);
            widest.compared += row_is_real(base) && row_is_real(other);
            if (!costs_differ_much(view, base, other))
                continue;
            const double ratio = other->figures.ns.value / base->figures.ns.value;
            if (fmax(ratio, 1 / ratio) > widest.factor)
                widest = (struct contrast){base, other, fmax(ratio, 1 / ratio), widest.compared};
        }
    }
    return widest;
}

static void find_along(struct draft *draft, const struct run *run, enum axis axis,
                       const char *things)
{
    struct pivot pivot = pivot_of(run, axis);
    const struct contrast widest = widest_contrast(draft->view, &pivot);
    if (widest.base)
        document_item(
            &draft->doc, "The largest difference between %s is in %s: %s with %s, %s with %s.",
            things, row_words(&widest.base->key, axis).text,
            cost_words(draft->view, widest.base).text, axis_words(&widest.base->key, axis).text,
            cost_words(draft->view, widest.other).text, axis_words(&widest.other->key, axis).text);
    else if (widest.compared)
        document_item(&draft->doc, "No difference in cost per call between %s stands out.", things);
    pivot_free(&pivot);
}

void find_in_variants(struct draft *draft, const struct run *run)
{
    find_along(draft, run, AXIS_WORKER, "workers");
    find_along(draft, run, AXIS_CPU, "CPUs");
    find_along(draft, run, AXIS_THREADS, "thread counts");
}
