/* Single calls: their percentiles, and the first call of a process. */
#include "report/sections/sections.h"
#include "results/meta.h"

enum { MOST_PLOTTED = 24, MOST_ON_SCREEN = 100 };

static const struct {
    const char *name;
    size_t offset;
} points[] = {
    {"p50", offsetof(struct figures, latency_p50)},
    {"p90", offsetof(struct figures, latency_p90)},
    {"p99", offsetof(struct figures, latency_p99)},
    {"p99.9", offsetof(struct figures, latency_p999)},
    {"maximum", offsetof(struct figures, latency_max)},
    {"first call", offsetof(struct figures, first_call_ns)},
};

static struct estimate point_of(const struct row *row, size_t index)
{
    return without_interval(*(const double *)((const char *)&row->figures + points[index].offset));
}

static bool has_latency(const struct row *row)
{
    return row && row->status == STATUS_OK && !isnan(row->figures.latency_p50);
}

/* Under each of many conditions, only the headline cases. */
static bool fits_screen(const struct run *run, const struct key *key)
{
    return run->timed <= MOST_ON_SCREEN ||
           g_str_equal(key->on[AXIS_CONDITION], run->usual.on[AXIS_CONDITION]) || is_headline(key);
}

static void describe_timer(struct draft *draft, const struct result *result)
{
    const double cost = meta_number(result, "timer.cost_ns");
    const double step = meta_number(result, "timer.step_ns");
    if (!isnan(cost) && !isnan(step))
        document_paragraph(
            &draft->doc,
            "Single calls, in ns. Each figure includes the timer's own cost of %s ns, "
            "and the timer (%s) moves in steps of %s ns. Disturbed calls count too, and the "
            "maximum is mostly an interruption.",
            number_plain(cost).text, meta_get(result, "timer"), number_plain(step).text);
    else
        document_paragraph(&draft->doc,
                           "Single calls, in %s. Each figure includes the timer's own cost.",
                           draft->view->unit);
}

static void add_plot(struct draft *draft, const struct run *run, const struct keys *all)
{
    struct plot *plot =
        begin_plot(draft, run, PLOT_ROWS, "latency", "Single calls, timer included", "");
    /* Under other conditions, workers, CPUs and threads, one call stands for all. */
    const struct row *entry = run_entry_row(run);
    struct keys telling = {0};
    for (size_t i = 0; i < all->count; i++) {
        const struct key *key = &all->items[i];
        if (all->count <= MOST_PLOTTED || !entry || is_usual(run, *key) ||
            (g_str_equal(key->on[AXIS_CASE], entry->key.on[AXIS_CASE]) &&
             g_str_equal(key->on[AXIS_PATH], entry->key.on[AXIS_PATH])))
            keys_add(&telling, *key);
    }
    struct keys lines = keys_selection(&telling, MOST_PLOTTED);
    keys_free(&telling);
    for (size_t line = 0; line < lines.count; line++)
        for (size_t i = 0; i < G_N_ELEMENTS(points); i++)
            plot_add(plot, points[i].name, row_words(&lines.items[line], AXIS_NONE).text,
                     point_of(run_find(run, lines.items[line]), i));
    keys_free(&lines);
}

static void add_table(struct draft *draft, const struct run *run, const struct keys *lines)
{
    struct table *table = begin_row_table(draft);
    for (size_t i = 0; i < G_N_ELEMENTS(points); i++)
        table_column(table, ALIGN_NUMBER, "%s", points[i].name);
    table_column(table, ALIGN_NUMBER, "calls")->optional = true;
    for (size_t line = 0; line < lines->count; line++) {
        const struct row *row = run_find(run, lines->items[line]);
        add_key_cells(table, &row->key, AXIS_NONE);
        for (size_t i = 0; i < G_N_ELEMENTS(points); i++)
            table_estimate(table, point_of(row, i));
        table_number(table, row->figures.latency_calls);
    }
    fold_if_long(draft, table, "Percentiles");
    end_table(draft, table);
}

void add_latency(struct draft *draft, const struct run *run)
{
    struct keys lines = {0};
    for (size_t i = 0; i < run->result->row_count; i++)
        if (has_latency(&run->result->rows[i]) &&
            (draft->full || fits_screen(run, &run->result->rows[i].key)))
            keys_add(&lines, run->result->rows[i].key);
    if (lines.count) {
        begin_section(draft, run, "Latency");
        describe_timer(draft, run->result);
        add_plot(draft, run, &lines);
        add_table(draft, run, &lines);
    }
    keys_free(&lines);
}

void find_in_latency(struct draft *draft, const struct run *run)
{
    const struct row *row = run_timed(run, PRECISE_CLOCK, "libc") ?: run_entry_row(run);
    if (!row_is_real(row) || !has_latency(row))
        return;
    const struct figures *figures = &row->figures;
    const char *unit = draft->view->unit;
    const struct words first = words_of("; the first in a process takes %s %s",
                                        number_plain(figures->first_call_ns).text, unit);
    document_item(
        &draft->doc,
        "Timer included, half the single calls of %s finish within %s %s and 99%% within %s%s.",
        row_words(&row->key, AXIS_NONE).text, number_plain(figures->latency_p50).text, unit,
        number_plain(figures->latency_p99).text, !isnan(figures->first_call_ns) ? first.text : "");
}
