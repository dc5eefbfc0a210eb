#include "report/pages/machines.h"

#include "results/meta.h"
#include "results/setting.h"
#include "util/text.h"

/* Beside the baseline; more would not fit a printed page. */
enum { OTHERS_PER_TABLE = 3 };

static bool differs(const struct view *view, const struct run *run, const char *key)
{
    const char *base = setting_value(view->baseline->result, key),
               *value = setting_value(run->result, key);
    return base && value && !setting_same(key, base, value);
}

static bool is_common(const struct view *view, const char *key)
{
    const char *base = setting_value(view->baseline->result, key);
    EACH_RUN (run, view)
        if (!base != !setting_value(run->result, key) || differs(view, run, key))
            return false;
    return true;
}

static int rank_of(const char *key)
{
    return g_str_has_prefix(key, "tool.") ? 2 : g_str_has_prefix(key, "mitigation.");
}

/* Sorts the settings into those that all results share, and the rest. */
static void gather_settings(const struct view *view, struct strings *common,
                            struct strings *varying)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (int rank = 0; rank <= 2; rank++) {
        EACH_RUN (run, view) {
            for (size_t i = 0; i < run->result->meta_count; i++) {
                const char *key = run->result->meta[i].key;
                if (*run->result->meta[i].value && rank_of(key) == rank && setting_name(key) &&
                    g_hash_table_add(seen, (void *)key))
                    strings_add(is_common(view, key) ? common : varying, key);
            }
        }
    }
}

static void add_value_cell(struct draft *draft, struct table *table, const struct run *run,
                           const char *key)
{
    const char *value = setting_value(run->result, key);
    const char *absence = *meta_get(run->result, key) ? "unknown" : "not recorded";
    struct cell *cell = table_cell(table, "%s", !value ? absence : *value ? value : "none");
    cell->mark = value && *value ? MARK_NONE : MARK_FAINT;
    if (differs(draft->view, run, key))
        draft_sign(draft, cell, SIGN_DIFFERS);
}

static struct table *add_table(struct draft *draft, const struct strings *keys,
                               const struct run *const *runs, size_t count)
{
    struct table *table = document_table(&draft->doc);
    table_column(table, ALIGN_LEFT, "setting");
    for (size_t i = 0; i < count; i++)
        table_column(table, ALIGN_LEFT, "%s", count > 1 ? runs[i]->result->name : "value");
    for (size_t line = 0; line < keys->count; line++) {
        table_cell(table, "%s", setting_name(keys->items[line]));
        for (size_t i = 0; i < count; i++)
            add_value_cell(draft, table, runs[i], keys->items[line]);
    }
    draft_end_table(draft, table);
    return table;
}

static void add_differences(struct draft *draft, const struct strings *keys)
{
    const struct view *view = draft->view;
    for (size_t next = 0; next < view->count;) {
        const struct run *runs[1 + OTHERS_PER_TABLE] = {view->baseline};
        const size_t first = next;
        size_t count = 1;
        for (; next < view->count && count < G_N_ELEMENTS(runs); next++)
            if (&view->runs[next] != view->baseline)
                runs[count++] = &view->runs[next];
        struct table *table = count > 1 ? add_table(draft, keys, runs, count) : NULL;
        if (table && first)
            table->folded = text_of("Results #%zu to #%zu", first + 1, next);
    }
}

void machines_add(struct draft *draft)
{
    const struct view *view = draft->view;
    g_auto(auto_strings) common = {0}, varying = {0};
    gather_settings(view, &common, &varying);
    if (common.count + varying.count)
        document_heading(&draft->doc,
                         view->count > 1 ? "Machines and mitigations" : "Machine and mitigations");
    if (varying.count) {
        document_paragraph(&draft->doc,
                           "What differs, with the baseline first. A mitigation that is "
                           "only reworded counts as the same.");
        add_differences(draft, &varying);
    }
    if (common.count && view->count > 1)
        document_paragraph(&draft->doc, "What all the results share.");
    add_table(draft, &common, &view->baseline, 1);
}
