#include "report/pages/compare/tables.h"

#include "report/names.h"
#include "report/number.h"
#include "report/pages/compare/bounds.h"
#include "report/pages/compare/instructions.h"
#include "report/pages/compare/readings.h"
#include "results/meta.h"
#include "results/stats/values.h"
#include "util/text.h"

static const char *or_dash(const char *text)
{
    return names_or(text, "-");
}

/* With the digits that two standard errors leave certain, and when `brief` with three at most. */
static struct number cost_text(const struct compared *row, int side, bool brief)
{
    const double cost = row->cost[side].of[TYPICAL];
    const enum bound bound = bounds_of_side(row, side);
    if (bound)
        return words_cost(cost, bound);
    const double reach = 2 * row->cost[side].error;
    const struct number full = number_value(estimate_within(cost, cost - reach, cost + reach));
    const struct number plain = number_plain(cost);
    return brief && strlen(plain.text) < strlen(full.text) ? plain : full;
}

static struct number ratio_text(struct estimate percent, enum bound bound)
{
    const struct estimate ratio = estimate_percent_as_ratio(percent);
    return bound ? number_bounded(ratio, bound) : number_value(ratio);
}

struct row_layout {
    bool relative;
    bool mixed_units;
    bool narrow; /* for mail: a heading above each table names the verdict and the unit */
};

static struct table *start_table(struct document *doc, const struct pair *pair,
                                 struct row_layout layout)
{
    const char *unit = layout.mixed_units || layout.narrow || pair->counted
                           ? ""
                           : text_of(" %s", names_unit(pair->unit));
    struct table *table = document_table(doc);
    TABLE_COLUMNS(table, ALIGN_LEFT, "case", "path", "variant", "verdict");
    TABLE_COLUMNS(table, ALIGN_NUMBER, "change", "change %", "NEW ÷ BASE");
    table_column(table, ALIGN_NUMBER, "BASE%s", unit)->optional = true;
    struct table_column *new = table_column(table, ALIGN_NUMBER, "NEW%s", unit);
    new->optional = new->goes_with_previous = true;
    table_column(table, ALIGN_LEFT, "unit");
    table_column(table, ALIGN_NUMBER, "mean %%")->optional = true;
    table_column(table, ALIGN_LEFT, "entry")->optional = true;
    table_column(table, ALIGN_LEFT, "readings")->optional = true;
    table_column(table, ALIGN_LEFT, "count")->optional = true;
    return table;
}

/* The cells from `change` to `NEW`. */
static void add_times(struct table *table, const struct compared *row, struct row_layout layout)
{
    enum bound bound;
    const struct estimate percent = bounds_percent(row, TYPICAL, &bound);
    table_cell(table, "%s", "");
    table_bounded_percent(table, words_rounded_percent(percent), bound);
    table_cell(table, "%s", layout.relative ? or_dash(ratio_text(percent, bound).text) : "");
    for (int side = 0; side < SIDES; side++)
        table_cell(table, "%s",
                   layout.relative ? "" : or_dash(cost_text(row, side, layout.narrow).text));
}

/* The same cells for a row in instructions. */
static void add_counts(struct table *table, const struct compared *row, struct row_layout layout)
{
    enum bound bound;
    const struct estimate percent = bounds_percent(row, TYPICAL, &bound);
    const struct estimate change = layout.relative ? estimate_bare(NAN) : bounds_change(row);
    if (bound)
        table_bounded_difference(table, change, bound);
    else
        table_count(table, change, "+");
    if (compared_count_varies(row))
        table_bounded_difference(table, percent, bound);
    else
        table_cell(table, "%s", or_dash(instructions_percent(percent.value)));
    const char *ratio = compared_count_varies(row) ? text_intern(ratio_text(percent, bound).text)
                                                   : instructions_ratio(percent.value);
    table_cell(table, "%s", layout.relative ? or_dash(ratio) : "");
    for (int side = 0; side < SIDES; side++)
        table_cell(table, "%s", layout.relative ? "" : or_dash(instructions_of_side(row, side)));
}

static void add_row(struct table *table, const struct compared *row, struct row_layout layout)
{
    table_cell(table, "%s", row->row->key.on[AXIS_CASE]);
    table_cell(table, "%s", row->row->key.on[AXIS_PATH]);
    table_cell(table, "%s", names_variant(&row->row->key, AXIS_NONE));
    if (layout.narrow)
        table_cell(table, "%s", "");
    else
        table_verdict(table, row->verdict)->mark = words_mark(row->verdict);
    (row->difference.unit == UNIT_INSTRUCTIONS ? add_counts : add_times)(table, row, layout);
    enum bound bound;
    const struct estimate of_mean = bounds_percent(row, MEAN, &bound);
    const bool shows_unit = layout.mixed_units && !layout.narrow && !layout.relative;
    table_cell(table, "%s", shows_unit ? names_unit(row->difference.unit) : "");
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

static void finish_table(struct table *table)
{
    table_drop_empty_columns(table);
    table->key_columns =
        table->column_count > 2 && g_str_equal(table->columns[2].title, "variant") ? 3 : 2;
}

void tables_add_rows(struct document *doc, const struct compare_view *view, const struct pair *pair)
{
    struct row_layout layout = {.relative = view->relative};
    for (size_t i = 0; i < pair->row_count; i++)
        layout.mixed_units |= pair->rows[i].difference.unit != pair->unit;
    if (pair->counted && pair->timed_count)
        document_paragraph(doc, "Instructions per call, not time:");
    struct table *table = start_table(doc, pair, layout);
    for (size_t i = 0; i < pair->row_count; i++)
        if (compared_is_due(&pair->rows[pair->order[i]]))
            add_row(table, &pair->rows[pair->order[i]], layout);
    finish_table(table);
}

/* `order` lists `count` rows of one verdict. */
static void add_narrow_table(struct document *doc, const struct compare_view *view,
                             const struct pair *pair, const uint32_t *order, size_t count,
                             enum unit unit)
{
    const struct row_layout layout = {.relative = view->relative, .narrow = true};
    struct table *table = NULL;
    for (size_t i = 0; i < count; i++) {
        const struct compared *row = &pair->rows[order[i]];
        if (!compared_is_due(row) || row->difference.unit != unit)
            continue;
        if (!table) {
            document_heading(doc, "Rows: %s, in %s", verdict_name(row->verdict), names_unit(unit));
            table = start_table(doc, pair, layout);
        }
        add_row(table, row, layout);
    }
    if (table)
        finish_table(table);
}

void tables_add_narrow(struct document *doc, const struct compare_view *view,
                       const struct pair *pair)
{
    for (size_t first = 0, count; first < pair->row_count; first += count) {
        const enum verdict verdict = pair->rows[pair->order[first]].verdict;
        for (count = 1; first + count < pair->row_count &&
                        pair->rows[pair->order[first + count]].verdict == verdict;)
            count++;
        add_narrow_table(doc, view, pair, pair->order + first, count, UNIT_CYCLES);
        add_narrow_table(doc, view, pair, pair->order + first, count, UNIT_NS);
        add_narrow_table(doc, view, pair, pair->order + first, count, UNIT_INSTRUCTIONS);
    }
}

void tables_add_changes(struct document *doc, const struct pair *pair)
{
    document_heading(doc, "What changed on the machine");
    if (!pair->changes.count)
        document_paragraph(doc, pair->imported
                                    ? "Unknown: an imported result records little of its machine."
                                    : "No setting that both sides record.");
    for (size_t i = 0; i < pair->changes.count; i++)
        document_item(doc, "%s", words_setting(&pair->changes.items[i]));
}

static void add_setting(struct table *table, const struct pair *pair, const char *key, bool differs)
{
    table_cell(table, "%s", setting_name(key));
    for (int side = 0; side < SIDES; side++)
        table_cell(table, "%s",
                   or_dash(setting_value(pair_result(pair, side), key) ?: "not recorded"))
            ->mark = differs ? MARK_NOTICE : MARK_NONE;
    table_cell(table, "%s", differs ? "changed" : "")->mark = MARK_NOTICE;
}

void tables_add_machines(struct document *doc, const struct compare_view *view,
                         const struct pair *pair)
{
    struct table *table = document_table(doc);
    TABLE_COLUMNS(table, ALIGN_LEFT, "setting", text_of("BASE: %s", view->names[BASE]),
                  text_of("NEW: %s", view->names[NEW]), "difference");
    g_autoptr(GHashTable) changed = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < pair->changes.count; i++)
        g_hash_table_add(changed, (void *)pair->changes.items[i].key);
    for (int side = 0; side < SIDES; side++) {
        const struct result *result = pair_result(pair, side);
        for (size_t i = 0; i < result->meta_count; i++) {
            const struct meta_entry *entry = &result->meta[i];
            const bool shown = side == NEW && *meta_get(pair_result(pair, BASE), entry->key);
            if (*entry->value && setting_name(entry->key) && !shown)
                add_setting(table, pair, entry->key, g_hash_table_contains(changed, entry->key));
        }
    }
    table_drop_empty_columns(table);
    if (!table_rows(table))
        document_paragraph(doc, "Neither result records its machine.");
}

static void add_run(struct table *table, const char *side, const struct result *run)
{
    size_t measured = 0, noisy = 0;
    g_auto(auto_values) quiet = {0};
    EACH_ROW (row, run) {
        measured += row->status == STATUS_OK;
        noisy += row->quality == QUALITY_NOISY;
        values_add(&quiet, 100 * row->figures.quiet_share);
    }
    table_cell(table, "%s", side);
    table_cell(table, "%s", or_dash(meta_get(run, "date")));
    table_cell(table, "%s%s", meta_get(run, "method"), meta_is_emulated(run) ? ", emulated" : "");
    table_cell(table, "%zu", measured);
    /* Nothing disturbs a count. */
    const bool exact = meta_is_exact(run);
    table_cell(table, "%s", exact ? "" : text_of("%zu", noisy))->mark =
        noisy ? MARK_NOTICE : MARK_NONE;
    table_number(table, exact ? NAN : round(values_median(&quiet)));
    table_cell(table, "%s", or_dash(meta_get(run, "credit")));
}

void tables_add_quality(struct document *doc, const struct pair *pair)
{
    struct table *table = document_table(doc);
    TABLE_COLUMNS(table, ALIGN_LEFT, "run", "date", "method");
    TABLE_COLUMNS(table, ALIGN_NUMBER, "rows measured", "noisy rows", "undisturbed batches %");
    table_column(table, ALIGN_LEFT, "credit");
    for (int side = 0; side < SIDES; side++)
        for (size_t i = 0; i < pair->side[side].runs.count; i++)
            add_run(table, side_names[side], pair->side[side].runs.results[i]);
    table_drop_empty_columns(table);
}
