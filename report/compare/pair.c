/* The tables of one pair of sides. */
#include <gsl/gsl_statistics_double.h>
#include <stdlib.h>

#include "report/compare/parts.h"
#include "report/number.h"
#include "results/meta.h"

static const char *or_dash(const char *text)
{
    return *text ? text : "-";
}

/* With the digits that the side's own interval supports, and when `brief` with three at most. */
static struct number cost_text(const struct pair *pair, const struct compared_row *row, int side,
                               bool brief)
{
    const double cost = row_cost(pair, row, side, TYPICAL);
    const double reach = 2 * row->side[side].cost[row_unit(pair, row)][TYPICAL].error;
    const struct number full = number_value((struct estimate){cost, cost - reach, cost + reach});
    const struct number plain = number_plain(cost);
    return brief && strlen(plain.text) < strlen(full.text) ? plain : full;
}

struct layout {
    bool relative;
    bool mixed_units;
    bool narrow; /* for mail: a heading above each table names the verdict and the unit */
};

static struct table *start_table(struct document *doc, const struct pair *pair,
                                 struct layout layout)
{
    const char *unit = layout.mixed_units || layout.narrow ? "" : unit_name(pair->unit);
    struct table *table = document_table(doc);
    table_column(table, ALIGN_LEFT, "case");
    table_column(table, ALIGN_LEFT, "path");
    table_column(table, ALIGN_LEFT, "variant");
    table_column(table, ALIGN_LEFT, "verdict");
    table_column(table, ALIGN_NUMBER, "change %%");
    table_column(table, ALIGN_NUMBER, "NEW ÷ BASE");
    table_column(table, ALIGN_NUMBER, "BASE%s%s", *unit ? " " : "", unit)->optional = true;
    table_column(table, ALIGN_NUMBER, "NEW%s%s", *unit ? " " : "", unit)->optional = true;
    table_column(table, ALIGN_LEFT, "unit");
    table_column(table, ALIGN_NUMBER, "mean %%")->optional = true;
    table_column(table, ALIGN_LEFT, "entry")->optional = true;
    return table;
}

static void add_row(struct table *table, const struct pair *pair, const struct compared_row *row,
                    struct layout layout)
{
    char *variant = variant_name(row->key);
    table_cell(table, "%s", row->key->on[AXIS_CASE]);
    table_cell(table, "%s", row->key->on[AXIS_PATH]);
    table_cell(table, "%s", variant);
    free(variant);
    table_cell(table, "%s", layout.narrow ? "" : verdict_name(row->verdict))->mark =
        verdict_mark(row->verdict);
    struct estimate percent = row_percent(row, TYPICAL);
    table_difference(table, rounded_percent(percent));
    table_cell(table, "%s", layout.relative ? or_dash(number_value(as_ratio(percent)).text) : "");
    for (int side = 0; side < SIDES; side++)
        table_cell(table, "%s",
                   layout.relative ? "" : or_dash(cost_text(pair, row, side, layout.narrow).text));
    const bool shows_unit = layout.mixed_units && !layout.narrow && !layout.relative;
    table_cell(table, "%s", shows_unit ? unit_name(row_unit(pair, row)) : "");
    table_difference(table, row_percent(row, MEAN))->mark =
        row->timing.by_mean ? verdict_mark(row->verdict) : MARK_NONE;
    /* Without its mean, a row that the mean decided would seem to contradict its verdict. */
    if (row->timing.by_mean)
        table->columns[(table->cell_count - 1) % table->column_count].optional = false;
    const enum entry before = pooled_entry(&row->side[BASE]), after = pooled_entry(&row->side[NEW]);
    if (before != ENTRY_UNKNOWN && after != ENTRY_UNKNOWN && before != after)
        table_cell(table, "%s → %s", entry_names[before], entry_names[after]);
    else
        table_cell(table, "%s", "");
}

static void finish_table(struct table *table)
{
    table_drop_empty_columns(table);
    table->key_columns =
        table->column_count > 2 && g_str_equal(table->columns[2].title, "variant") ? 3 : 2;
}

static bool is_measured(const struct compared_row *row)
{
    return row->side[BASE].ok || row->side[NEW].ok;
}

void add_row_table(struct document *doc, const struct compare_view *view, const struct pair *pair)
{
    struct layout layout = {.relative = view->relative};
    for (size_t i = 0; i < pair->row_count; i++)
        layout.mixed_units |= row_unit(pair, &pair->rows[i]) != pair->unit;
    struct table *table = start_table(doc, pair, layout);
    for (size_t i = 0; i < pair->row_count; i++)
        if (is_measured(&pair->rows[pair->order[i]]))
            add_row(table, pair, &pair->rows[pair->order[i]], layout);
    finish_table(table);
}

/* `order` lists `count` rows of one verdict. */
static void add_narrow_table(struct document *doc, const struct compare_view *view,
                             const struct pair *pair, const size_t *order, size_t count,
                             enum cost_unit unit)
{
    const struct layout layout = {.relative = view->relative, .narrow = true};
    struct table *table = NULL;
    for (size_t i = 0; i < count; i++) {
        const struct compared_row *row = &pair->rows[order[i]];
        if (!is_measured(row) || row_unit(pair, row) != unit)
            continue;
        if (!table) {
            document_heading(doc, "Rows: %s, in %s", verdict_name(row->verdict), unit_name(unit));
            table = start_table(doc, pair, layout);
        }
        add_row(table, pair, row, layout);
    }
    if (table)
        finish_table(table);
}

void add_narrow_tables(struct document *doc, const struct compare_view *view,
                       const struct pair *pair)
{
    for (size_t first = 0, count; first < pair->row_count; first += count) {
        count = pair->counts[pair->rows[pair->order[first]].verdict];
        add_narrow_table(doc, view, pair, pair->order + first, count, IN_CYCLES);
        add_narrow_table(doc, view, pair, pair->order + first, count, IN_NS);
    }
}

void add_machine_changes(struct document *doc, const struct pair *pair)
{
    document_heading(doc, "What changed on the machine");
    if (!pair->differences.count)
        document_paragraph(doc, pair->imported
                                    ? "Unknown: an imported result records little of its machine."
                                    : "Nothing that the results record.");
    for (size_t i = 0; i < pair->differences.count; i++) {
        const struct difference *item = &pair->differences.items[i];
        document_item(doc, "%s: %s → %s", item->name, *item->base ? item->base : "(none)",
                      *item->new ? item->new : "(none)");
    }
}

static void add_setting(struct table *table, const struct pair *pair, const char *key)
{
    bool differs = false;
    for (size_t i = 0; i < pair->differences.count; i++)
        differs |= g_str_equal(pair->differences.items[i].key, key);
    table_cell(table, "%s", setting_name(key));
    for (int side = 0; side < SIDES; side++)
        table_cell(table, "%s", or_dash(meta_get(pair_result(pair, side), key)))->mark =
            differs ? MARK_NOTICE : MARK_NONE;
    table_cell(table, "%s", differs ? "changed" : "")->mark = MARK_NOTICE;
}

void add_machines(struct document *doc, const struct compare_view *view, const struct pair *pair)
{
    struct table *table = document_table(doc);
    table_column(table, ALIGN_LEFT, "setting");
    table_column(table, ALIGN_LEFT, "BASE: %s", view->names[BASE]);
    table_column(table, ALIGN_LEFT, "NEW: %s", view->names[NEW]);
    table_column(table, ALIGN_LEFT, "difference");
    for (int side = 0; side < SIDES; side++) {
        const struct result *result = pair_result(pair, side);
        for (size_t i = 0; i < result->meta_count; i++) {
            const struct meta_entry *entry = &result->meta[i];
            const bool shown = side == NEW && *meta_get(pair_result(pair, BASE), entry->key);
            if (*entry->value && setting_name(entry->key) && !shown)
                add_setting(table, pair, entry->key);
        }
    }
    table_drop_empty_columns(table);
    if (!table_rows(table))
        document_paragraph(doc, "Neither result records its machine.");
}

static void add_run(struct table *table, const char *side, const struct result *run)
{
    size_t measured = 0, noisy = 0, shares = 0;
    double *quiet = g_malloc0_n(run->row_count + 1, sizeof *quiet);
    for (size_t i = 0; i < run->row_count; i++) {
        measured += run->rows[i].status == STATUS_OK;
        noisy += run->rows[i].quality == QUALITY_NOISY;
        if (!isnan(run->rows[i].figures.quiet_share))
            quiet[shares++] = 100 * run->rows[i].figures.quiet_share;
    }
    table_cell(table, "%s", side);
    table_cell(table, "%s", or_dash(meta_get(run, "date")));
    table_cell(table, "%s%s", meta_get(run, "method"), result_is_emulated(run) ? ", emulated" : "");
    table_cell(table, "%zu", measured);
    table_cell(table, "%zu", noisy)->mark = noisy ? MARK_NOTICE : MARK_NONE;
    table_number(table, shares ? round(gsl_stats_median(quiet, 1, shares)) : NAN);
    table_cell(table, "%s", or_dash(meta_get(run, "credit")));
    free(quiet);
}

void add_quality(struct document *doc, const struct pair *pair)
{
    struct table *table = document_table(doc);
    table_column(table, ALIGN_LEFT, "run");
    table_column(table, ALIGN_LEFT, "date");
    table_column(table, ALIGN_LEFT, "method");
    table_column(table, ALIGN_NUMBER, "rows measured");
    table_column(table, ALIGN_NUMBER, "noisy rows");
    table_column(table, ALIGN_NUMBER, "undisturbed batches %%");
    table_column(table, ALIGN_LEFT, "credit");
    for (int side = 0; side < SIDES; side++)
        for (size_t i = 0; i < pair->side[side].run_count; i++)
            add_run(table, side == BASE ? "BASE" : "NEW", pair->side[side].runs[i]);
    table_drop_empty_columns(table);
}
