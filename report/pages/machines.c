#include "report/pages/machines.h"

#include "report/names.h"
#include "results/meta.h"
#include "results/setting.h"
#include "util/text.h"

/* More results than this get no column each: a setting then has a line for each of its values. */
enum { MOST_COLUMNS = 4, GAPS_NAMED = 3, RESULTS_NAMED = 4 };

/* What a result does not record is neither a difference nor shared. */
enum sharing { DIFFERING, PARTLY_RECORDED, SHARED, SHARINGS };

/* The values that the results record, each once and the baseline's first. */
static struct strings values_of(const struct view *view, const char *key)
{
    struct strings values = {0};
    if (setting_value(view->baseline->result, key))
        strings_add(&values, setting_value(view->baseline->result, key));
    EACH_RUN (run, view)
        if (setting_value(run->result, key))
            strings_add_once(&values, setting_value(run->result, key));
    return values;
}

static enum sharing sharing_of(const struct view *view, const char *key)
{
    g_auto(auto_strings) values = values_of(view, key);
    for (size_t i = 0; i < values.count; i++)
        for (size_t other = 0; other < i; other++)
            if (!setting_same(key, values.items[i], values.items[other]))
                return DIFFERING;
    EACH_RUN (run, view)
        if (values.count && !setting_value(run->result, key))
            return PARTLY_RECORDED;
    return SHARED;
}

static int rank_of(const char *key)
{
    return g_str_has_prefix(key, "tool.") ? 2 : g_str_has_prefix(key, "mitigation.");
}

static void gather_settings(const struct view *view, struct strings keys[SHARINGS])
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (int rank = 0; rank <= 2; rank++) {
        EACH_RUN (run, view) {
            for (size_t i = 0; i < run->result->meta_count; i++) {
                const char *key = run->result->meta[i].key;
                if (*run->result->meta[i].value && rank_of(key) == rank && setting_name(key) &&
                    g_hash_table_add(seen, (void *)key))
                    strings_add(&keys[sharing_of(view, key)], key);
            }
        }
    }
}

static void add_value_cell(struct draft *draft, struct table *table, const char *key,
                           const char *value)
{
    const char *base = setting_value(draft->view->baseline->result, key);
    struct cell *cell = table_cell(table, "%s", names_or(value, "none"));
    cell->mark = *value ? MARK_NONE : MARK_FAINT;
    if (base && !setting_same(key, base, value))
        draft_sign(draft, cell, SIGN_DIFFERS);
}

static void add_run_cell(struct draft *draft, struct table *table, const char *key,
                         const struct run *run)
{
    const char *value = setting_value(run->result, key);
    if (value)
        add_value_cell(draft, table, key, value);
    else
        table_cell(table, *meta_get(run->result, key) ? "unknown" : "not recorded")->mark =
            MARK_FAINT;
}

/* A column for each of the first `count` results, of which the baseline is the first. */
static void add_by_result(struct draft *draft, const struct strings *keys, size_t count)
{
    const struct run *runs[MOST_COLUMNS] = {draft->view->baseline};
    size_t taken = 1;
    EACH_RUN (run, draft->view)
        if (run != runs[0] && taken < count)
            runs[taken++] = run;
    struct table *table = document_table(&draft->doc);
    table_column(table, ALIGN_LEFT, "setting");
    for (size_t i = 0; i < taken; i++)
        table_column(table, ALIGN_LEFT, "%s", taken > 1 ? runs[i]->result->name : "value");
    for (size_t line = 0; line < keys->count; line++) {
        table_cell(table, "%s", setting_name(keys->items[line]));
        for (size_t i = 0; i < taken; i++)
            add_run_cell(draft, table, keys->items[line], runs[i]);
    }
    draft_end_table(draft, table);
}

/* Names the results that have the value, or if they are most of many, those that do not. */
static const char *results_with(const struct view *view, const char *key, const char *value)
{
    g_auto(auto_strings) with = {0}, without = {0};
    EACH_RUN (run, view)
        strings_add(g_strcmp0(setting_value(run->result, key), value) ? &without : &with,
                    run->result->name);
    return with.count > MAX(RESULTS_NAMED, 2 * without.count)
               ? text_of("all but %s", names_list(&without, SIZE_MAX))
               : names_list(&with, SIZE_MAX);
}

static struct table *add_by_value(struct draft *draft, const struct strings *keys)
{
    struct table *table = document_table(&draft->doc);
    TABLE_COLUMNS(table, ALIGN_LEFT, "setting", "value", "results");
    for (size_t line = 0; line < keys->count; line++) {
        const char *key = keys->items[line];
        g_auto(auto_strings) values = values_of(draft->view, key);
        for (size_t i = 0; i < values.count; i++) {
            table_cell(table, "%s", setting_name(key));
            add_value_cell(draft, table, key, values.items[i]);
            table_cell(table, "%s", results_with(draft->view, key, values.items[i]));
        }
    }
    draft_end_table(draft, table);
    return table;
}

static void add_differences(struct draft *draft, const struct strings *keys)
{
    if (!keys->count) {
        document_paragraph(&draft->doc, "The results differ in no setting that they record.");
        return;
    }
    document_paragraph(&draft->doc, "What differs, with the baseline first. A mitigation that is "
                                    "only reworded counts as the same.");
    if (draft->view->count <= MOST_COLUMNS)
        add_by_result(draft, keys, draft->view->count);
    else
        add_by_value(draft, keys);
}

/* Of the settings that some result records, how many this one does not. */
static size_t count_unrecorded(const struct run *run, const struct strings keys[SHARINGS])
{
    size_t count = 0;
    for (enum sharing sharing = DIFFERING; sharing < SHARED; sharing++)
        for (size_t i = 0; i < keys[sharing].count; i++)
            count += !setting_value(run->result, keys[sharing].items[i]);
    return count;
}

/* Results that lack equally many settings are named together. */
static void sum_up_unrecorded(struct draft *draft, const struct strings keys[SHARINGS])
{
    const struct view *view = draft->view;
    g_autofree size_t *counts = g_new(size_t, view->count);
    for (size_t i = 0; i < view->count; i++)
        counts[i] = count_unrecorded(&view->runs[i], keys);
    g_autofree char *text = NULL;
    for (size_t count = keys[DIFFERING].count + keys[PARTLY_RECORDED].count; count; count--) {
        g_auto(auto_strings) names = {0};
        for (size_t i = 0; i < view->count; i++)
            if (counts[i] == count)
                strings_add(&names, view->runs[i].result->name);
        if (names.count)
            text_add(&text, "; ", "%s %s %s", names_count(count, "setting"),
                     names.count > 1 ? "each of" : "of", names_short_list(&names, GAPS_NAMED));
    }
    if (text)
        document_paragraph(&draft->doc, "Not recorded, and so not compared: %s.", text);
}

static void add_comparison(struct draft *draft, const struct strings keys[SHARINGS])
{
    add_differences(draft, &keys[DIFFERING]);
    sum_up_unrecorded(draft, keys);
    if (keys[PARTLY_RECORDED].count) {
        document_paragraph(&draft->doc, "What only some of the results record.");
        add_by_value(draft, &keys[PARTLY_RECORDED])->folded =
            names_count(keys[PARTLY_RECORDED].count, "setting");
    }
    if (keys[SHARED].count)
        document_paragraph(&draft->doc, "What all the results share.");
}

void machines_add(struct draft *draft)
{
    const bool several = draft->view->count > 1;
    struct strings keys[SHARINGS] = {0};
    gather_settings(draft->view, keys);
    if (keys[DIFFERING].count + keys[PARTLY_RECORDED].count + keys[SHARED].count) {
        document_heading(&draft->doc,
                         several ? "Machines and mitigations" : "Machine and mitigations");
        if (several)
            add_comparison(draft, keys);
        add_by_result(draft, &keys[SHARED], 1);
    }
    for (enum sharing sharing = 0; sharing < SHARINGS; sharing++)
        strings_free(&keys[sharing]);
}
