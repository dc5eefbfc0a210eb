#include "report/pages/compare/tables.h"

#include "report/names.h"
#include "results/meta.h"
#include "results/stats/values.h"
#include "util/text.h"

static const char *or_dash(const char *text)
{
    return names_or(text, "-");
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
    table_cell(table, "%s", differs ? "changed" : "")->mark = differs ? MARK_NOTICE : MARK_NONE;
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
