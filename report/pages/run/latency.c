#include "report/pages/run/latency.h"

#include "report/names.h"
#include "report/number.h"
#include "report/pages/draft_plot.h"
#include "results/meta.h"
#include "results/working_set.h"
#include "util/text.h"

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
    return estimate_bare(*(const double *)((const char *)&row->figures + points[index].offset));
}

static bool has_latency(const struct row *row)
{
    return row && row->status == STATUS_OK && !isnan(row_times(row)->latency_p50);
}

/* Under each of many conditions, only the headline cases. */
static bool fits_screen(const struct run *run, const struct row *row)
{
    return run->timed <= MOST_ON_SCREEN ||
           g_str_equal(row->key.on[AXIS_CONDITION], run->usual.on[AXIS_CONDITION]) ||
           row_has(row, TRAIT_HEADLINE);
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

static void describe_working_sets(struct draft *draft, const struct keys *lines)
{
    bool amid_work = false;
    for (size_t i = 0; i < lines->count; i++)
        amid_work |= working_set_of(&lines->items[i]).size > 0;
    if (amid_work)
        document_paragraph(&draft->doc, "Under a working set, these leave out the refilling.");
}

static void add_plot(struct draft *draft, const struct run *run, const struct keys *all)
{
    struct plot *plot = draft_plot_along(draft, run, AXIS_CONDITION, PLOT_ROWS, "latency",
                                         "Latency of single calls, timer included");
    /* Under other conditions, workers, CPUs and threads, one call stands for all. */
    const struct row *entry = run->entry;
    g_auto(auto_keys) candidates = {0};
    for (size_t i = 0; i < all->count; i++) {
        const struct key *key = &all->items[i];
        if (all->count <= MOST_PLOTTED || !entry || run_is_usual(run, key) ||
            (g_str_equal(key->on[AXIS_CASE], entry->key.on[AXIS_CASE]) &&
             g_str_equal(key->on[AXIS_PATH], entry->key.on[AXIS_PATH])))
            keys_add(&candidates, *key);
    }
    g_auto(auto_keys) lines = view_select(draft->view, &candidates, MOST_PLOTTED);
    for (size_t line = 0; line < lines.count; line++) {
        const struct row *row = run_find(run, lines.items[line]);
        for (size_t i = 0; i < G_N_ELEMENTS(points); i++)
            draft_plot_mark(draft, plot,
                            plot_add(plot, points[i].name, names_row(&row->key), point_of(row, i)),
                            row);
    }
}

static void add_table(struct draft *draft, const struct run *run, const struct keys *lines)
{
    struct table *table = draft_row_table(draft);
    for (size_t i = 0; i < G_N_ELEMENTS(points); i++)
        table_column(table, ALIGN_NUMBER, "%s", points[i].name);
    table_column(table, ALIGN_NUMBER, "calls")->optional = true;
    for (size_t line = 0; line < lines->count; line++) {
        const struct row *row = run_find(run, lines->items[line]);
        draft_key_cells(table, &row->key, AXIS_NONE);
        for (size_t i = 0; i < G_N_ELEMENTS(points); i++)
            table_estimate(table, point_of(row, i));
        table_number(table, row->figures.latency_calls);
    }
    draft_fold(draft, table, "Percentiles");
    draft_end_table(draft, table);
}

void latency_add(struct draft *draft, const struct run *run)
{
    g_auto(auto_keys) lines = {0};
    EACH_ROW (row, run->result)
        if (has_latency(row) && (draft->full || fits_screen(run, row)))
            keys_add(&lines, row->key);
    if (lines.count) {
        draft_section(draft, run, "Latency");
        describe_timer(draft, run->result);
        describe_working_sets(draft, &lines);
        add_plot(draft, run, &lines);
        add_table(draft, run, &lines);
    }
}

void latency_find(struct draft *draft, const struct run *run)
{
    const struct row *row = run_headline(run, TRAIT_PRECISE_TIME, "libc") ?: run->entry;
    if (!row_is_real(row) || !has_latency(row))
        return;
    const struct figures *figures = &row->figures;
    const char *unit = draft->view->unit;
    const char *first = text_of("; the first in a process takes %s %s",
                                number_plain(figures->first_call_ns).text, unit);
    document_item(
        &draft->doc,
        "Timer included, half the single calls of %s finish within %s %s and 99%% within %s%s.",
        names_row(&row->key), number_plain(figures->latency_p50).text, unit,
        number_plain(figures->latency_p99).text, !isnan(figures->first_call_ns) ? first : "");
}
