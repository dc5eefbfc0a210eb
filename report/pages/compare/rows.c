#include "report/pages/compare/rows.h"

#include "report/names.h"
#include "report/pages/compare/bounds.h"
#include "report/pages/compare/instructions.h"
#include "report/pages/compare/readings.h"
#include "util/text.h"

/* What all the rows of a table have in common is said once, in its titles or above it. */
struct row_layout {
    const struct compare_view *view;
    enum unit judged, shown; /* of the first row */
    bool mixes_judged, mixes_shown;
    bool lists_verdicts; /* else their one verdict is said above the table */
    bool converted;      /* some row is shown in another unit than it was judged in */
    bool narrow;
};

static const char *or_dash(const char *text)
{
    return names_or(text, "-");
}

static struct row_layout layout_of(const struct compare_view *view, const GPtrArray *rows,
                                   bool narrow)
{
    const struct compared *first = rows->pdata[0];
    struct row_layout layout = {view, first->difference.unit, words_unit(view, first),
                                .lists_verdicts = !narrow, .narrow = narrow};
    for (size_t i = 0; i < rows->len; i++) {
        const struct compared *row = rows->pdata[i];
        layout.mixes_judged |= row->difference.unit != layout.judged;
        layout.mixes_shown |= words_unit(view, row) != layout.shown;
        layout.lists_verdicts |= row->verdict != first->verdict;
        layout.converted |= words_unit(view, row) != row->difference.unit;
    }
    return layout;
}

static void add_side_columns(struct table *table, const struct row_layout *layout)
{
    const bool names_unit_here =
        !layout->narrow && !layout->mixes_shown && layout->shown != UNIT_INSTRUCTIONS;
    const char *unit = names_unit_here ? text_of(" %s", names_unit(layout->shown)) : "";
    const bool optional = !layout->narrow && !layout->view->has_unit;
    table_column(table, ALIGN_NUMBER, "BASE%s", unit)->optional = optional;
    struct table_column *new = table_column(table, ALIGN_NUMBER, "NEW%s", unit);
    new->optional = new->goes_with_previous = optional;
}

static void add_change_columns(struct table *table, const struct row_layout *layout)
{
    const char *judged = !layout->converted     ? "change"
                         : layout->mixes_judged ? "judged"
                                                : names_unit(layout->judged);
    table_column(table, ALIGN_NUMBER, "change");
    table_column(table, ALIGN_NUMBER, "%s %%",
                 layout->converted ? names_unit(layout->view->unit) : "");
    table_column(table, ALIGN_NUMBER, "%s %%", judged);
    table_column(table, ALIGN_NUMBER, "NEW ÷ BASE");
}

/* Mail reads from BASE to the change. A terminal leads with the change, and may drop the rest. */
static struct table *start_table(struct document *doc, const struct row_layout *layout)
{
    struct table *table = document_table(doc);
    TABLE_COLUMNS(table, ALIGN_LEFT, "case", "path", "variant", "verdict");
    table->columns[0].breaks = layout->narrow;
    (layout->narrow ? add_side_columns : add_change_columns)(table, layout);
    (layout->narrow ? add_change_columns : add_side_columns)(table, layout);
    table_column(table, ALIGN_LEFT, layout->converted ? "judged in" : "unit");
    table_column(table, ALIGN_NUMBER, "mean %%")->optional = true;
    table_column(table, ALIGN_LEFT, "entry")->optional = true;
    table_column(table, ALIGN_LEFT, "readings")->optional = true;
    table_column(table, ALIGN_LEFT, "count")->optional = true;
    return table;
}

/* With the digits that two standard errors leave certain, and when `brief` with three at most. */
static struct number time_text(const struct compared *row, int side, enum unit unit, bool brief)
{
    const double cost = row->cost[side].time[unit], reach = 2 * row->cost[side].time_error[unit];
    const enum bound bound = bounds_of_side(row, side);
    if (bound)
        return words_cost(cost, bound);
    const struct number full = number_value(estimate_within(cost, cost - reach, cost + reach));
    const struct number plain = number_plain(cost);
    return brief && strlen(plain.text) < strlen(full.text) ? plain : full;
}

static void add_sides(struct table *table, const struct compared *row,
                      const struct row_layout *layout)
{
    const enum unit unit = words_unit(layout->view, row);
    for (int side = 0; side < SIDES; side++)
        table_cell(table, "%s",
                   layout->view->relative ? ""
                   : unit == UNIT_INSTRUCTIONS
                       ? or_dash(instructions_of_side(row, side))
                       : or_dash(time_text(row, side, unit, layout->narrow).text));
}

static const char *ratio_text(struct estimate percent, enum bound bound)
{
    const struct estimate ratio = estimate_percent_as_ratio(percent);
    return text_intern((bound ? number_bounded(ratio, bound) : number_value(ratio)).text);
}

static void add_change_of_time(struct table *table, const struct compared *row,
                               const struct row_layout *layout)
{
    enum bound bound;
    const struct estimate percent = bounds_percent(row, TYPICAL, &bound);
    const double shown = layout->converted ? compared_percent_in(row, layout->shown) : NAN;
    table_cell(table, "%s", "");
    table_bounded_percent(table, words_rounded_percent(estimate_bare(shown)),
                          bounds_of_change(row));
    table_bounded_percent(table, words_rounded_percent(percent), bound);
    table_cell(table, "%s", layout->view->relative ? or_dash(ratio_text(percent, bound)) : "");
}

static void add_change_of_count(struct table *table, const struct compared *row,
                                const struct row_layout *layout)
{
    enum bound bound;
    const bool relative = layout->view->relative;
    const struct estimate percent = bounds_percent(row, TYPICAL, &bound);
    const struct estimate change = relative ? estimate_bare(NAN) : bounds_change(row);
    if (bound)
        table_bounded_difference(table, change, bound);
    else
        table_count(table, change, "+");
    table_cell(table, "%s", "");
    if (compared_count_varies(row))
        table_bounded_difference(table, percent, bound);
    else
        table_cell(table, "%s", or_dash(instructions_percent(percent.value)));
    const char *ratio =
        compared_count_varies(row) ? ratio_text(percent, bound) : instructions_ratio(percent.value);
    table_cell(table, "%s", relative ? or_dash(ratio) : "");
}

static void add_change(struct table *table, const struct compared *row,
                       const struct row_layout *layout)
{
    const bool counted = row->difference.unit == UNIT_INSTRUCTIONS;
    (counted ? add_change_of_count : add_change_of_time)(table, row, layout);
}

static void add_evidence(struct table *table, const struct compared *row)
{
    enum bound bound;
    const struct estimate of_mean = bounds_percent(row, MEAN, &bound);
    table_bounded_percent(table, of_mean, bound)->mark =
        row->difference.by_mean && !compared_by_readings(row) ? words_mark(row->verdict)
                                                              : MARK_NONE;
    /* Without its mean, a row that the mean decided would seem to contradict its verdict. */
    if (row->difference.by_mean)
        table->columns[(table->cell_count - 1) % table->column_count].optional = false;
    const enum entry before = side_entry(&row->side[BASE]), after = side_entry(&row->side[NEW]);
    if (before != ENTRY_UNKNOWN && after != ENTRY_UNKNOWN && before != after)
        table_cell(table, "%s → %s", entry_names[before], entry_names[after]);
    else
        table_cell(table, "%s", compared_now_traps(row) ? "traps" : "");
    table_cell(table, "%s", readings_verdict_name(row));
    table_cell(table, "%s", compared_count_varies(row) ? "varies" : "");
}

static void add_row(struct table *table, const struct compared *row,
                    const struct row_layout *layout)
{
    table_cell(table, "%s", row->row->key.on[AXIS_CASE]);
    table_cell(table, "%s", row->row->key.on[AXIS_PATH]);
    table_cell(table, "%s", names_variant(&row->row->key, AXIS_NONE));
    if (layout->lists_verdicts)
        table_verdict(table, row->verdict)->mark = words_mark(row->verdict);
    else
        table_cell(table, "%s", "");
    (layout->narrow ? add_sides : add_change)(table, row, layout);
    (layout->narrow ? add_change : add_sides)(table, row, layout);
    const bool shows_unit = layout->mixes_judged && !layout->view->relative;
    table_cell(table, "%s", shows_unit ? names_unit(row->difference.unit) : "");
    add_evidence(table, row);
}

static void add_table(struct document *doc, const GPtrArray *rows, const struct row_layout *layout)
{
    struct table *table = start_table(doc, layout);
    for (size_t i = 0; i < rows->len; i++)
        add_row(table, rows->pdata[i], layout);
    table_drop_empty_columns(table);
    table->key_columns =
        table->column_count > 2 && g_str_equal(table->columns[2].title, "variant") ? 3 : 2;
}

GPtrArray *rows_shown(const struct compare_view *view, const struct pair *pair)
{
    GPtrArray *rows = g_ptr_array_new();
    for (size_t i = 0; i < pair->row_count; i++) {
        struct compared *row = &pair->rows[pair->order[i]];
        if (compared_is_due(row) && words_show_row(view, row))
            g_ptr_array_add(rows, row);
    }
    return rows;
}

const char *rows_sum_up_rest(const struct compare_view *view, const struct pair *pair,
                             const GPtrArray *rows)
{
    /* Rows that neither side has are worth a word only if they were asked for. */
    const bool all = selection_is_made(&view->comparison->options.selection);
    size_t counts[VERDICT_COUNT] = {0};
    for (size_t i = 0; i < pair->row_count; i++)
        counts[pair->rows[i].verdict] += all || compared_is_due(&pair->rows[i]);
    for (size_t i = 0; i < rows->len; i++)
        counts[((const struct compared *)rows->pdata[i])->verdict]--;
    if (rows->len == (all ? pair->row_count : pair->judged.rows))
        return "";
    return text_of("%s: %s (margin: %s).", rows->len ? "Not shown" : "No row changed",
                   words_counts(counts),
                   pair->counted ? text_of("%g%%", pair->threshold_pct)
                                 : text_of("%g%% or %g ns", pair->threshold_pct,
                                           view->comparison->options.floor_ns));
}

void rows_add_table(struct document *doc, const struct compare_view *view, const struct pair *pair)
{
    g_autoptr(GPtrArray) rows = rows_shown(view, pair);
    if (rows->len && pair->counted && pair->timed_count)
        document_paragraph(doc, "Instructions per call, not time:");
    if (rows->len) {
        const struct row_layout layout = layout_of(view, rows, false);
        add_table(doc, rows, &layout);
    }
    const char *rest = rows_sum_up_rest(view, pair, rows);
    if (*rest)
        document_paragraph(doc, "%s", rest);
}

static bool has_costs(const GPtrArray *rows)
{
    for (size_t i = 0; i < rows->len; i++) {
        const struct compared *row = rows->pdata[i];
        if (!isnan(row->cost[BASE].of[TYPICAL]) || !isnan(row->cost[NEW].of[TYPICAL]))
            return true;
    }
    return false;
}

void rows_add_narrow_table(struct document *doc, const struct compare_view *view,
                           const struct pair *pair, const GPtrArray *rows)
{
    if (!rows->len)
        return;
    const struct row_layout layout = layout_of(view, rows, true);
    const bool has_unit = !layout.mixes_shown && !view->relative && has_costs(rows);
    const struct compared *first = rows->pdata[0];
    const char *verdict = layout.lists_verdicts ? "" : verdict_name(first->verdict);
    document_paragraph(doc, "Rows%s%s%s:", names_around(" with the verdict ", verdict, ""),
                       has_unit ? text_of(", in %s per call", names_unit(layout.shown)) : "",
                       has_unit && pair->counted ? ", not time" : "");
    add_table(doc, rows, &layout);
}
