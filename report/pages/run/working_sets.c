#include "report/pages/run/working_sets.h"

#include "report/names.h"
#include "report/pages/draft_plot.h"
#include "report/pages/run/conditions.h"
#include "results/working_set.h"
#include "util/text.h"

enum { MOST_BRIEF_LINES = 12, MOST_PLOTS = 4 };

/* The conditions that differ in the size of their working set only. */
struct size_series {
    const struct run *run;
    const char *name;  /* their condition, with SIZE for the size */
    struct keys lines; /* the plain row of each */
    struct keys sizes; /* a key with each condition, the smallest first */
};

/* NULL for a row without a working set. */
static const char *series_of(const struct key *key)
{
    if (!working_set_of(key).size)
        return NULL;
    const char *condition = key->on[AXIS_CONDITION];
    const char *size = g_strrstr(condition, WORKING_SET_KIND "=") + strlen(WORKING_SET_KIND "=");
    return text_of("%.*sSIZE%s", (int)(size - condition), condition, size + strcspn(size, ":+"));
}

static int by_size(const void *left, const void *right)
{
    const uint32_t a = working_set_of(left).size, b = working_set_of(right).size;
    return (a > b) - (a < b);
}

static struct size_series gather(const struct run *run, const char *name)
{
    struct size_series series = {run, .name = name};
    EACH_ROW (row, run->result) {
        if (g_strcmp0(series_of(&row->key), name) != 0)
            continue;
        keys_add(&series.lines, key_with(row->key, AXIS_CONDITION, key_usual_on(AXIS_CONDITION)));
        keys_add(&series.sizes, key_with(run->usual, AXIS_CONDITION, row->key.on[AXIS_CONDITION]));
    }
    if (series.sizes.count > 1)
        qsort(series.sizes.items, series.sizes.count, sizeof(struct key), by_size);
    return series;
}

static const struct row *row_at(const struct size_series *series, struct key line, size_t size)
{
    return run_find(series->run,
                    key_with(line, AXIS_CONDITION, series->sizes.items[size].on[AXIS_CONDITION]));
}

/* Under the conditions that the series joins with its working sets, which come last in a name. */
static const struct row *hot_row(const struct size_series *series, struct key line)
{
    const char *end = g_strrstr(series->name, "+" WORKING_SET_KIND "=");
    if (end)
        line = key_with(line, AXIS_CONDITION,
                        text_of("%.*s", (int)(end - series->name), series->name));
    return run_find(series->run, line);
}

static void add_curve(const struct draft *draft, struct plot *plot,
                      const struct size_series *series, struct key line)
{
    for (size_t i = 0; i < series->sizes.count; i++) {
        const struct row *row = row_at(series, line, i);
        const double kib = working_set_of(&series->sizes.items[i]).size / 1024.0;
        draft_plot_cost_xy(draft, plot, plot_series(plot, line.on[AXIS_PATH], line.on[AXIS_PATH]),
                           kib, row);
    }
}

static void add_plot(struct draft *draft, const struct size_series *series, size_t number,
                     const char *name)
{
    const bool is_bare = g_str_equal(series->name, WORKING_SET_KIND "=SIZE");
    struct plot *plot = draft_plot(
        draft, series->run, PLOT_CURVES,
        text_of(WORKING_SET_KIND "%s-%s", number ? text_of("%zu", number + 1) : "", name),
        text_of("Cost of %s by working set%s", name, is_bare ? "" : text_of(" (%s)", series->name)),
        "Expect a peak wherever the work just fits a cache or the TLB, so that a call has most to "
        "evict. Paths that cost the same lie on one line.");
    plot->x_label = "working set in KiB";
    plot->log_x = true;
    for (size_t i = 0; i < series->lines.count; i++) {
        const struct key *line = &series->lines.items[i];
        if (g_str_equal(line->on[AXIS_CASE], name) && run_is_usual(series->run, line))
            add_curve(draft, plot, series, *line);
    }
}

/* One for each of a few cases. The empty loop is a control, whose cost is nothing to look at. */
static void add_plots(struct draft *draft, const struct size_series *series, size_t number)
{
    g_auto(auto_keys) cases = {0};
    for (size_t i = 0; series->sizes.count > 1 && i < series->lines.count; i++)
        if (!view_case_has(draft->view, &series->lines.items[i], TRAIT_NO_CALL))
            keys_add(&cases, key_usual(series->lines.items[i].on[AXIS_CASE], ""));
    g_auto(auto_keys) few = view_select(draft->view, &cases, MOST_PLOTS);
    for (size_t i = 0; i < cases.count && few.count < MOST_PLOTS; i++)
        keys_add(&few, cases.items[i]);
    for (size_t i = 0; i < few.count; i++)
        add_plot(draft, series, number, few.items[i].on[AXIS_CASE]);
}

static void add_table(struct draft *draft, const struct size_series *series)
{
    g_auto(auto_keys) lines =
        view_select(draft->view, &series->lines, draft->full ? SIZE_MAX : MOST_BRIEF_LINES);
    document_paragraph(&draft->doc, "%s%s",
                       draft_cells_words(draft, series->run, text_of(" under %s", series->name)),
                       lines.count < series->lines.count ? "; report --full shows all." : ".");
    struct table *table = draft_row_table(draft);
    table_column(table, ALIGN_NUMBER, "hot loop");
    for (size_t i = 0; i < series->sizes.count; i++)
        table_column(table, ALIGN_NUMBER, "%s",
                     working_set_bytes_text(working_set_of(&series->sizes.items[i]).size));
    for (size_t line = 0; line < lines.count; line++) {
        draft_key_cells(table, &lines.items[line], AXIS_CONDITION);
        draft_cost_cell(draft, table, series->run, hot_row(series, lines.items[line]), BRIEF);
        /* These intervals widen with the size, until one may be as large as its figure. */
        for (size_t i = 0; i < series->sizes.count; i++)
            draft_cost_cell(draft, table, series->run, row_at(series, lines.items[line], i),
                            WITH_INTERVAL);
    }
    draft_fold(draft, table, "Cost by working set");
    draft_end_table(draft, table);
}

/* A line for each row, so that the sizes of one call stand together. */
static void add_excess_table(struct draft *draft, const struct size_series *series)
{
    const char *unit = view_unit(draft->view, series->run->measure);
    document_paragraph(&draft->doc, "What %s adds to the hot loop of plain.", series->name);
    struct table *table = draft_row_table(draft);
    table_column(table, ALIGN_LEFT, "size");
    table->key_columns = table->column_count;
    TABLE_COLUMNS(table, ALIGN_NUMBER, text_of("added %s", unit), "added cycles", "added %");
    for (size_t i = 0; i < series->lines.count * series->sizes.count; i++) {
        const struct row *row =
            row_at(series, series->lines.items[i / series->sizes.count], i % series->sizes.count);
        if (!row_is_timed(row))
            continue;
        draft_key_cells(table, &row->key, AXIS_CONDITION);
        table_cell(table, "%s", working_set_bytes_text(working_set_of(&row->key).size));
        conditions_add_cells(draft, table, series->run, row);
    }
    draft_fold(draft, table, "Added by working set");
    draft_end_table(draft, table);
}

void working_sets_add(struct draft *draft, const struct run *run)
{
    g_auto(auto_strings) names = {0};
    EACH_ROW (row, run->result)
        if (series_of(&row->key))
            strings_add_once(&names, series_of(&row->key));
    if (!names.count)
        return;
    draft_section(draft, run, "Working sets");
    if (run->measure == MEASURE_TIME)
        document_paragraph(
            &draft->doc,
            "What one call adds to a pointer chase over that much memory: its own time, "
            "and the refilling of what it evicted.");
    for (size_t i = 0; i < names.count; i++) {
        struct size_series series = gather(run, names.items[i]);
        add_plots(draft, &series, i);
        add_table(draft, &series);
        if (draft->full && run->measure != MEASURE_NONE)
            add_excess_table(draft, &series);
        keys_free(&series.lines);
        keys_free(&series.sizes);
    }
}
