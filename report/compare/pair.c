/* The tables and the plot of one pair of sides. */
#include <gsl/gsl_statistics_double.h>
#include <stdlib.h>

#include "report/compare/parts.h"

enum { MOST_PLOTTED_CASES = 60 };
/* Beside a change of this factor, smaller ones show only on a logarithmic axis. */
#define LOG_PLOT_FACTOR 10.0

static const char *or_dash(const char *text)
{
    return *text ? text : "-";
}

/* With the digits that the side's own interval supports. */
static void add_cost(struct table *table, const struct pair *pair, const struct compared_row *row,
                     int side)
{
    const double cost = row_cost(pair, row, side, TYPICAL);
    const double reach = 2 * row->side[side].cost[row_unit(pair, row)][TYPICAL].error;
    table_cell(table, "%s",
               or_dash(number_value((struct estimate){cost, cost - reach, cost + reach}).text));
}

static void add_row(struct table *table, const struct view *view, const struct pair *pair,
                    const struct compared_row *row, bool shows_unit)
{
    char *variant = variant_name(row->key);
    table_cell(table, "%s", row->key->case_name);
    table_cell(table, "%s", row->key->path);
    table_cell(table, "%s", variant);
    free(variant);
    table_cell(table, "%s", verdict_name(row->verdict))->mark = verdict_mark(row->verdict);
    table_difference(table, row_percent(row, TYPICAL));
    if (view->relative) {
        const struct estimate percent = row_percent(row, TYPICAL);
        const struct estimate ratio = {1 + percent.value / 100, 1 + percent.lo / 100,
                                       1 + percent.hi / 100};
        table_cell(table, "%s", or_dash(number_value(ratio).text));
    } else {
        add_cost(table, pair, row, BASE);
        add_cost(table, pair, row, NEW);
        const bool has_cost = row->side[BASE].ok || row->side[NEW].ok;
        table_cell(table, "%s", shows_unit && has_cost ? unit_name(row_unit(pair, row)) : "");
    }
    table_difference(table, row_percent(row, MEAN))->mark =
        row->timing.by_mean ? verdict_mark(row->verdict) : MARK_NONE;
    const enum entry before = pooled_entry(&row->side[BASE]), after = pooled_entry(&row->side[NEW]);
    if (before != ENTRY_UNKNOWN && after != ENTRY_UNKNOWN && before != after)
        table_cell(table, "%s → %s", entry_names[before], entry_names[after]);
    else
        table_cell(table, "%s", "");
}

void add_row_table(struct document *doc, const struct view *view, const struct pair *pair)
{
    bool mixed = false;
    for (size_t i = 0; i < pair->row_count; i++)
        mixed |= row_unit(pair, &pair->rows[i]) != pair->unit;
    const char *unit = mixed ? "" : unit_name(pair->unit), *gap = mixed ? "" : " ";
    struct table *table = doc_table(doc);
    table_column(table, ALIGN_LEFT, "case");
    table_column(table, ALIGN_LEFT, "path");
    table_column(table, ALIGN_LEFT, "variant");
    table_column(table, ALIGN_LEFT, "verdict");
    table_column(table, ALIGN_NUMBER, "change %%");
    if (view->relative) {
        table_column(table, ALIGN_NUMBER, "NEW ÷ BASE");
    } else {
        table_column(table, ALIGN_NUMBER, "BASE%s%s", gap, unit);
        table_column(table, ALIGN_NUMBER, "NEW%s%s", gap, unit);
        table_column(table, ALIGN_LEFT, "unit");
    }
    table_column(table, ALIGN_NUMBER, "mean %%")->optional = true;
    table_column(table, ALIGN_LEFT, "entry")->optional = true;
    bool has_variants = false;
    for (size_t i = 0; i < pair->row_count; i++) {
        const struct compared_row *row = &pair->rows[pair->order[i]];
        if (row->side[BASE].ok || row->side[NEW].ok) {
            add_row(table, view, pair, row, mixed);
            has_variants |= *table_at(table, table_rows(table) - 1, 2)->text != '\0';
        }
    }
    table_drop_empty_columns(table);
    table->key_columns = has_variants ? 3 : 2;
}

void add_machine_changes(struct document *doc, const struct pair *pair)
{
    doc_heading(doc, "What changed on the machine");
    if (!pair->differences.count)
        doc_paragraph(doc, pair->imported ? "An imported result does not record its machine."
                                          : "Nothing that the results record.");
    for (size_t i = 0; i < pair->differences.count; i++) {
        const struct difference *item = &pair->differences.items[i];
        doc_item(doc, "%s: %s → %s", item->name, *item->base ? item->base : "(none)",
                 *item->new ? item->new : "(none)");
    }
}

void add_change_plot(struct document *doc, const struct pair *pair)
{
    bool as_ratio = false;
    for (size_t i = 0; i < pair->row_count; i++)
        as_ratio |=
            fabs(log1p(row_percent(&pair->rows[i], TYPICAL).value / 100)) > log(LOG_PLOT_FACTOR);
    struct plot *plot =
        doc_plot(doc, PLOT_ROWS, "changes", "Change of cost from BASE to NEW",
                 "The typical cost of each call, changed ones first, with its interval "
                 "where it has one. To the right of the line is slower.");
    plot->value_label = as_ratio ? "NEW ÷ BASE" : "change (%)";
    plot->log_values = as_ratio;
    plot->reference = as_ratio;
    for (size_t i = 0; i < pair->row_count; i++) {
        const struct compared_row *row = &pair->rows[pair->order[i]];
        char *variant = variant_name(row->key);
        char *category = xasprintf("%s%s%s", row->key->case_name, *variant ? ", " : "", variant);
        struct estimate value = row_percent(row, TYPICAL);
        if (as_ratio)
            value =
                (struct estimate){1 + value.value / 100, value.lo > -100 ? 1 + value.lo / 100 : NAN,
                                  1 + value.hi / 100};
        if (plot->categories.count < MOST_PLOTTED_CASES ||
            strings_contain(&plot->categories, category))
            plot_add(plot, row->key->path, category, value);
        free(variant);
        free(category);
    }
}

static void add_setting(struct table *table, const struct pair *pair, const char *key)
{
    bool differs = false;
    for (size_t i = 0; i < pair->differences.count; i++)
        differs |= equal(pair->differences.items[i].key, key);
    table_cell(table, "%s", setting_name(key));
    for (int side = 0; side < SIDES; side++)
        table_cell(table, "%s", or_dash(meta_get(pair_result(pair, side), key)))->mark =
            differs ? MARK_NOTICE : MARK_NONE;
    table_cell(table, "%s", differs ? "changed" : "")->mark = MARK_NOTICE;
}

void add_machines(struct document *doc, const struct view *view, const struct pair *pair)
{
    struct table *table = doc_table(doc);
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
        doc_paragraph(doc, "Neither result records its machine.");
}

static void add_run(struct table *table, const char *side, const struct result *run)
{
    size_t measured = 0, noisy = 0, shares = 0;
    double *quiet = xcalloc(run->row_count + 1, sizeof *quiet);
    for (size_t i = 0; i < run->row_count; i++) {
        measured += run->rows[i].status == STATUS_OK;
        noisy += run->rows[i].quality == QUALITY_NOISY;
        if (known(run->rows[i].figures.quiet_share))
            quiet[shares++] = 100 * run->rows[i].figures.quiet_share;
    }
    table_cell(table, "%s", side);
    table_cell(table, "%s", or_dash(meta_get(run, "date")));
    table_cell(table, "%s%s", meta_get(run, "method"), is_emulated(run) ? ", emulated" : "");
    table_cell(table, "%zu", measured);
    table_cell(table, "%zu", noisy)->mark = noisy ? MARK_NOTICE : MARK_NONE;
    table_number(table, shares ? round(gsl_stats_median(quiet, 1, shares)) : NAN);
    table_cell(table, "%s", or_dash(meta_get(run, "credit")));
    free(quiet);
}

void add_quality(struct document *doc, const struct pair *pair)
{
    struct table *table = doc_table(doc);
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
