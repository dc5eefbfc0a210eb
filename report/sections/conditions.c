/* What each condition adds to the same row under `plain`. */
#include <stdlib.h>

#include "report/estimate.h"
#include "report/sections/sections.h"
#include "results/meta.h"

/* A condition with more rows than a screen has room for shows the headline ones and the largest. */
enum { MOST_BRIEF_ROWS = 12, LARGEST_SHOWN = 3, MOST_PLOTTED = 8 };

struct condition {
    const char *name;
    const struct row **rows; /* the changed ones first, largest first */
    size_t count, timed, changed;
};

/* Tiny calls move in steps that their intervals do not fully cover, so they need more proof. */
static bool has_changed(const struct view *view, const struct row *row)
{
    if (!row_is_real(row) || !stands_out(row->figures.added.pct, 100))
        return false;
    const struct estimate added = row->figures.added.pct;
    return !(fabs(added.value) < 3 * estimate_margin(added)) ||
           fabs(row->figures.added.ns.value) >= view->floor;
}

static int by_change(const void *left, const void *right, void *view)
{
    const struct row *a = *(const struct row *const *)left, *b = *(const struct row *const *)right;
    const double x = has_changed(view, a) ? fabs(a->figures.added.pct.value) : 0;
    const double y = has_changed(view, b) ? fabs(b->figures.added.pct.value) : 0;
    return x != y ? (x < y) - (x > y) : (a > b) - (a < b);
}

static struct strings condition_names(const struct run *run)
{
    struct strings names = {0};
    for (size_t i = 0; i < run->result->row_count; i++) {
        const char *name = run->result->rows[i].key.on[AXIS_CONDITION];
        if (!g_str_equal(name, "plain") && !strings_contain(&names, name))
            strings_add(&names, name);
    }
    return names;
}

static struct condition gather(const struct view *view, const struct run *run, const char *name)
{
    struct condition condition = {name, g_new0(const struct row *, run->result->row_count), 0, 0,
                                  0};
    for (size_t i = 0; i < run->result->row_count; i++) {
        const struct row *row = &run->result->rows[i];
        if (!g_str_equal(row->key.on[AXIS_CONDITION], name))
            continue;
        condition.rows[condition.count++] = row;
        condition.timed += row_is_timed(row);
        condition.changed += has_changed(view, row);
    }
    qsort_r(condition.rows, condition.count, sizeof(const struct row *), by_change, (void *)view);
    return condition;
}

static bool is_sample(const struct row *row)
{
    const struct key *key = &row->key;
    return g_str_equal(key->on[AXIS_CASE], "getppid")
               ? g_str_equal(key->on[AXIS_PATH], "syscall")
               : g_str_equal(key->on[AXIS_CASE], PRECISE_CLOCK) &&
                     (g_str_equal(key->on[AXIS_PATH], "libc") ||
                      g_str_equal(key->on[AXIS_PATH], "syscall"));
}

static bool is_brief(const struct condition *condition, size_t index)
{
    const struct row *row = condition->rows[index];
    if (!condition->timed)
        return index == 0;
    return condition->count <= MOST_BRIEF_ROWS || is_sample(row) || row->status == STATUS_FAILED ||
           (index < LARGEST_SHOWN && row_is_timed(row));
}

static void add_line(struct draft *draft, struct table *table, const struct run *run,
                     const struct row *row)
{
    const struct figures *figures = &row->figures;
    add_key_cells(table, &row->key, AXIS_CONDITION);
    table_difference(table, figures->added.ns);
    table_difference(table, figures->added.cycles);
    struct cell *percent = table_difference(table, figures->added.pct);
    if (has_changed(draft->view, row)) {
        percent->mark = MARK_NOTICE;
        add_sign(draft, percent, SIGN_CHANGED);
    }
    add_cost_cell(draft, table, run, row, BRIEF);
    table_number(table, figures->ns_all);
    table_difference(table, without_interval(figures->added.ns_all));
}

static void add_table(struct draft *draft, const struct run *run, const struct condition *condition,
                      bool brief)
{
    const char *unit = draft->view->unit;
    struct table *table = begin_row_table(draft);
    table_column(table, ALIGN_NUMBER, "added %s", unit);
    table_column(table, ALIGN_NUMBER, "added cycles");
    table_column(table, ALIGN_NUMBER, "added %%");
    table_column(table, ALIGN_NUMBER, "%s", unit);
    table_column(table, ALIGN_NUMBER, "%s all", unit);
    table_column(table, ALIGN_NUMBER, "added all")->optional = true;
    for (size_t i = 0; i < condition->count; i++)
        if (!brief || is_brief(condition, i))
            add_line(draft, table, run, condition->rows[i]);
    if (!brief)
        table->folded = g_strdup_printf("All %zu rows", condition->count);
    end_table(draft, table);
}

static void add_condition(struct draft *draft, const struct run *run,
                          const struct condition *condition)
{
    const bool is_long = condition->count > MOST_BRIEF_ROWS;
    if (!condition->timed) {
        document_paragraph(&draft->doc, "%s: %s: %s", condition->name,
                           status_names[condition->rows[0]->status], condition->rows[0]->reason);
        return;
    }
    if (result_is_emulated(run->result))
        document_paragraph(&draft->doc, "%s:", condition->name);
    else
        document_paragraph(&draft->doc, "%s: %zu of %zu rows changed%s", condition->name,
                           condition->changed, condition->timed,
                           is_long && !draft->full ? "; report --full shows all." : ".");
    if (!is_long || draft->page || !draft->full)
        add_table(draft, run, condition, true);
    if (is_long && draft->full)
        add_table(draft, run, condition, false);
}

static void add_plots(struct draft *draft, const struct run *run)
{
    const struct {
        const char *name, *label;
        size_t offset;
    } measures[] = {
        {"conditions", draft->view->options->relative ? "added relative cost" : "added ns per call",
         offsetof(struct figures, added.ns)},
        {"conditions-cycles", "added cycles per call", offsetof(struct figures, added.cycles)},
        {"conditions-percent", "added cost, in percent", offsetof(struct figures, added.pct)},
    };
    const struct result *result = run->result;
    const struct key plain = key_usual("", "");
    struct keys all = {0}, samples = {0};
    for (size_t i = 0; i < result->row_count; i++) {
        const struct row *row = &result->rows[i];
        if (!isnan(row->figures.added.ns.value))
            keys_add(&all, key_from(row->key, AXIS_CONDITION, &plain));
        if (!isnan(row->figures.added.ns.value) && is_sample(row))
            keys_add(&samples, key_from(row->key, AXIS_CONDITION, &plain));
    }
    struct keys lines =
        keys_selection(all.count > MOST_PLOTTED && samples.count ? &samples : &all, MOST_PLOTTED);
    struct strings names = condition_names(run);
    for (size_t m = 0; m < G_N_ELEMENTS(measures); m++) {
        struct plot *plot =
            begin_plot(draft, run, PLOT_ROWS, measures[m].name, "What each condition adds", "");
        plot->value_label = measures[m].label;
        plot->reference = 0;
        for (size_t i = 0; i < names.count * lines.count; i++) {
            struct key key = lines.items[i % lines.count];
            key.on[AXIS_CONDITION] = names.items[i / lines.count];
            const struct row *row = run_find(run, key);
            if (row_is_timed(row))
                plot_add(
                    plot, row_words(&key, AXIS_CONDITION).text, key.on[AXIS_CONDITION],
                    *(const struct estimate *)((const char *)&row->figures + measures[m].offset));
        }
    }
    strings_free(&names);
    keys_free(&lines);
    keys_free(&samples);
    keys_free(&all);
}

void add_conditions(struct draft *draft, const struct run *run)
{
    struct strings names = condition_names(run);
    if (names.count) {
        begin_section(draft, run, "Conditions");
        document_paragraph(
            &draft->doc,
            "Each is paired with plain in the same run; the largest changes come first. "
            "\"%s all\" is the median of all batches, which keeps a cost that only a "
            "busy core pays.",
            draft->view->unit);
        add_plots(draft, run);
    }
    for (size_t i = 0; i < names.count; i++) {
        struct condition condition = gather(draft->view, run, names.items[i]);
        add_condition(draft, run, &condition);
        free(condition.rows);
    }
    strings_free(&names);
}

/* The cost of kernel entry if that changed, which most readers came for; else the largest change.
 */
static const struct row *telling_row(const struct view *view, const struct run *run,
                                     const struct condition *condition)
{
    const struct row *entry = run_entry_row(run);
    const struct row *largest = condition->rows[0];
    if (entry)
        entry = run_find(run, key_from(entry->key, AXIS_CONDITION, &largest->key));
    return has_changed(view, entry) ? entry : largest;
}

void find_in_conditions(struct draft *draft, const struct run *run)
{
    struct strings names = condition_names(run), idle = {0};
    for (size_t i = 0; !result_is_emulated(run->result) && i < names.count; i++) {
        struct condition condition = gather(draft->view, run, names.items[i]);
        const struct row *row = telling_row(draft->view, run, &condition);
        if (condition.changed)
            document_item(&draft->doc, "%s changes %zu of %zu rows, such as %s: %s %s, or %s%%%s.",
                          condition.name, condition.changed, condition.timed,
                          row_words(&row->key, AXIS_CONDITION).text,
                          number_difference(row->figures.added.ns).text, draft->view->unit,
                          number_difference(row->figures.added.pct).text,
                          row->quality == QUALITY_NOISY ? " (noisy)" : "");
        else if (condition.timed)
            strings_add(&idle, condition.name);
        free(condition.rows);
    }
    if (idle.count)
        document_item(&draft->doc, "No change stands clear of its interval under %s.",
                      list_words(&idle, idle.count).text);
    strings_free(&idle);
    strings_free(&names);
}
