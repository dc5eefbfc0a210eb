#include "report/pages/run/conditions.h"

#include "report/names.h"
#include "report/pages/draft_plot.h"
#include "results/analysis/addition.h"
#include "results/analysis/ranking.h"
#include "results/stats/constants.h"
#include "results/working_set.h"
#include "util/text.h"

/* A condition with more rows than a screen has room for shows the headline ones and the largest. */
enum { MOST_BRIEF_ROWS = 12, LARGEST_SHOWN = 3, MOST_PLOTTED = 8 };

struct priced_row {
    const struct row *row;
    double change_pct; /* its size if it is clear, else 0 */
};

struct priced_condition {
    const char *name;
    struct priced_row *rows; /* the changed ones first, largest first */
    size_t count, timed;
};

static int by_change(const void *left, const void *right)
{
    const struct priced_row *a = left, *b = right;
    return (a->change_pct < b->change_pct) - (a->change_pct > b->change_pct)
               ?: (a->row > b->row) - (a->row < b->row);
}

/* Working sets have a section of their own. */
static struct strings condition_names(const struct run *run)
{
    struct strings names = {0};
    EACH_ROW (row, run->result)
        if (!key_is_usual_on(&row->key, AXIS_CONDITION) && !working_set_of(&row->key).size)
            strings_add_once(&names, row->key.on[AXIS_CONDITION]);
    return names;
}

/* Whether disturbed batches pay far more or less for the condition, which no ranking shows. */
static bool differs_when_busy(const struct row *row, double floor)
{
    const struct added *added = &row_times(row)->added;
    const double beyond =
        fabs(added->ns_all - added->ns.value) - fmax(estimate_half_width(added->ns), 0);
    return beyond > fmax(floor, DEFAULT_THRESHOLD_PCT / 100 * row->figures.ns.value);
}

/* Leaves out the rows of which `ranking` says all. */
static struct priced_condition gather(const struct view *view, const struct run *run,
                                      const char *name, const struct ranking *ranking)
{
    struct priced_condition condition = {.name = name,
                                         .rows = g_new0(struct priced_row, run->result->row_count)};
    EACH_ROW (row, run->result) {
        if (!g_str_equal(row->key.on[AXIS_CONDITION], name))
            continue;
        condition.timed += row_is_timed(row);
        if (ranking_has(ranking, row) && !differs_when_busy(row, view->floor))
            continue;
        const bool changed = contrast_condition(run, row, view->floor);
        condition.rows[condition.count++] =
            (struct priced_row){row, changed ? fabs(addition_of_condition(run, row).pct.value) : 0};
    }
    qsort(condition.rows, condition.count, sizeof *condition.rows, by_change);
    /* The ranking gives the reason of a condition that has no figure at all. */
    if (ranking->count && !condition.timed)
        condition.count = 0;
    return condition;
}

/* Kernel entry, the precise clock with and without it, and the user's own calls. */
static bool is_example(const struct row *row)
{
    if (row_has(row, TRAIT_HEADLINE | TRAIT_PRECISE_TIME))
        return row_is_by(row, "libc") || row_is_by(row, "syscall");
    return row->traits.suite == SUITE_PLUGIN ||
           (row_has(row, TRAIT_HEADLINE | TRAIT_MINIMAL) && row_is_by(row, "syscall"));
}

static bool is_brief(const struct priced_condition *condition, size_t index)
{
    const struct row *row = condition->rows[index].row;
    return condition->count <= MOST_BRIEF_ROWS || is_example(row) || row->status == STATUS_FAILED ||
           (index < LARGEST_SHOWN && row_is_timed(row));
}

/* Of what the row's condition adds. */
static enum bound added_bound(const struct view *view, const struct run *run, const struct row *row)
{
    return view->unit_bound ? BOUND_ROUGH : bound_within_run(row, run_plain(run, row));
}

void conditions_add_cells(struct draft *draft, struct table *table, const struct run *run,
                          const struct row *row)
{
    const struct added_cost added = addition_of_condition(run, row);
    const enum bound bound = added_bound(draft->view, run, row);
    /* The loop alone costs a cycle, which is nothing beside what a figure amid work can resolve. */
    const bool no_share = row_has(row, TRAIT_NO_CALL) && working_set_of(&row->key).size;
    const bool changed = contrast_condition(run, row, draft->view->floor);
    struct cell *cell = run->measure == MEASURE_INSTRUCTIONS
                            ? table_count(table, added.cost, "+")
                            : table_bounded_difference(table, added.cost, bound);
    if (changed && no_share)
        draft_sign(draft, cell, SIGN_CHANGED);
    table_bounded_difference(table, added.cycles, bound);
    cell = table_bounded_difference(
        table, no_share ? estimate_bare(NAN) : draft_percent(run->measure, added.pct), bound);
    if (changed && !no_share)
        draft_sign(draft, cell, SIGN_CHANGED);
}

static void add_line(struct draft *draft, struct table *table, const struct run *run,
                     const struct priced_row *priced)
{
    const struct figures *figures = row_times(priced->row);
    draft_key_cells(table, &priced->row->key, AXIS_CONDITION);
    conditions_add_cells(draft, table, run, priced->row);
    draft_cost_cell(draft, table, run, priced->row, BRIEF);
    table_number(table, figures->ns_all);
    table_difference(table, estimate_bare(figures->added.ns_all));
}

static void add_table(struct draft *draft, const struct run *run,
                      const struct priced_condition *condition, bool brief)
{
    const char *unit = view_unit(draft->view, run->measure);
    struct table *table = draft_row_table(draft);
    TABLE_COLUMNS(table, ALIGN_NUMBER, text_of("added %s", unit), "added cycles", "added %", unit,
                  text_of("%s all", unit));
    table_column(table, ALIGN_NUMBER, "added all")->optional = true;
    for (size_t i = 0; i < condition->count; i++)
        if (!brief || is_brief(condition, i))
            add_line(draft, table, run, &condition->rows[i]);
    if (!brief)
        table->folded = text_of("All %zu rows", condition->count);
    draft_end_table(draft, table);
}

static void add_condition(struct draft *draft, const struct run *run,
                          const struct priced_condition *condition)
{
    const bool is_long = condition->count > MOST_BRIEF_ROWS;
    const struct row *first = condition->rows->row;
    if (!condition->timed) {
        document_paragraph(&draft->doc, "%s: %s: %s", condition->name, status_names[first->status],
                           first->reason);
        return;
    }
    document_paragraph(&draft->doc, "Under %s%s", condition->name,
                       is_long && !draft->full ? ", in brief; report --full shows all." : ":");
    if (!is_long || draft->page || !draft->full)
        add_table(draft, run, condition, true);
    if (is_long && draft->full)
        add_table(draft, run, condition, false);
}

static void add_lines(struct keys *lines, const struct keys *more)
{
    for (size_t i = 0; i < more->count && lines->count < MOST_PLOTTED; i++)
        keys_add(lines, more->items[i]);
}

/* The rows to plot, each with an empty condition: all, or the ranked ones and some examples. */
static struct keys plotted_lines(const struct view *view, const struct run *run)
{
    g_auto(auto_ranking) ranking = ranking_of(run, view->floor);
    g_auto(auto_keys) all = {0}, ranked = {0}, examples = {0};
    EACH_ROW (row, run->result) {
        if (isnan(addition_of_condition(run, row).cost.value) || working_set_of(&row->key).size)
            continue;
        const struct key line = key_with(row->key, AXIS_CONDITION, "");
        keys_add(&all, line);
        if (ranking_has(&ranking, row))
            keys_add(&ranked, line);
        if (is_example(row))
            keys_add(&examples, line);
    }
    struct keys lines = {0};
    if (all.count > MOST_PLOTTED)
        add_lines(&lines, &ranked);
    add_lines(&lines, all.count > MOST_PLOTTED && examples.count ? &examples : &all);
    return lines;
}

static struct plot *begin_plot(struct draft *draft, const struct run *run, const char *name,
                               const char *unit, const char *label)
{
    struct plot *plot = draft_plot_along(draft, run, AXIS_CONDITION, PLOT_ROWS, name,
                                         text_of("What each condition adds, in %s", unit));
    plot->value_label = label;
    plot->reference = 0;
    return plot;
}

static void add_point(const struct draft *draft, struct plot *plot, const struct run *run,
                      const struct row *row, struct estimate added)
{
    const char *series =
        plot_series(plot, names_row_without(&row->key, AXIS_CONDITION), row->key.on[AXIS_PATH]);
    struct plot_point *point = plot_add(plot, series, row->key.on[AXIS_CONDITION], added);
    draft_plot_mark(draft, plot, plot_bound(point, added_bound(draft->view, run, row)), row);
}

static void add_plots(struct draft *draft, const struct run *run, const struct strings *names)
{
    const char *unit = view_unit(draft->view, run->measure);
    struct plot *cost = begin_plot(draft, run, "conditions", unit,
                                   draft->view->options->relative
                                       ? "added relative cost"
                                       : text_of("added %s per call%s", unit,
                                                 run->measure == MEASURE_TIME ? "" : ", not time"));
    struct plot *cycles =
        begin_plot(draft, run, "conditions-cycles", "cycles", "added cycles per call");
    struct plot *percent = begin_plot(
        draft, run, "conditions-percent", "percent",
        run->measure == MEASURE_TIME ? "added cost, in percent" : "added instructions, in percent");
    /* Its values are no counts, whatever they are a share of. */
    percent->unit = UNIT_NS;
    g_auto(auto_keys) lines = plotted_lines(draft->view, run);
    for (size_t i = 0; i < names->count * lines.count; i++) {
        const char *name = names->items[i / lines.count];
        const struct row *row =
            run_find(run, key_with(lines.items[i % lines.count], AXIS_CONDITION, name));
        if (!row_is_timed(row))
            continue;
        const struct added_cost added = addition_of_condition(run, row);
        add_point(draft, cost, run, row, added.cost);
        add_point(draft, cycles, run, row, added.cycles);
        add_point(draft, percent, run, row, added.pct);
    }
}

static void introduce(struct draft *draft, const struct run *run, bool beside_ranking)
{
    const char *rest =
        beside_ranking ? "The findings rank the conditions; these are their other rows. " : "";
    draft_section(draft, run, "Conditions");
    if (run->measure == MEASURE_NONE)
        document_paragraph(&draft->doc, "%s.", draft_cells_title(draft, run, "call"));
    else if (run->measure == MEASURE_INSTRUCTIONS)
        document_paragraph(&draft->doc,
                           "%sEach count is set against that of plain in the same run; the largest "
                           "changes come first.",
                           rest);
    else
        document_paragraph(
            &draft->doc,
            "%sEach is paired with plain in the same run, and stated at plain's clock speed; the "
            "largest changes come first. "
            "\"%s all\" is the median of all batches, which keeps a cost that only a busy core "
            "pays.",
            rest, draft->view->unit);
}

/* A brief report leaves to the findings the rows by which they rank the conditions. */
void conditions_add(struct draft *draft, const struct run *run)
{
    g_auto(auto_strings) names = condition_names(run);
    g_auto(auto_ranking) ranking = {0};
    if (!draft->full && run->measure != MEASURE_NONE)
        ranking = ranking_of(run, draft->view->floor);
    for (size_t i = 0, shown = 0; i < names.count; i++) {
        const struct priced_condition condition =
            gather(draft->view, run, names.items[i], &ranking);
        if (condition.count && !shown++) {
            introduce(draft, run, ranking.count);
            add_plots(draft, run, &names);
        }
        if (condition.count)
            add_condition(draft, run, &condition);
        g_free(condition.rows);
    }
}
