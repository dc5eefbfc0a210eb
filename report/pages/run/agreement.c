#include "report/pages/run/agreement.h"

#include "report/names.h"
#include "report/number.h"
#include "results/meta.h"
#include "util/text.h"

enum { MOST_PAIRS_ON_SCREEN = 4 };

static double least_offset(const struct offset *offset)
{
    return fmax(0, fmax(offset->ns_lo, -offset->ns_hi));
}

static double most_offset(const struct offset *offset)
{
    return isnan(offset->ns) ? INFINITY : fmax(-offset->ns_lo, offset->ns_hi);
}

static bool disagrees(const struct offset *offset)
{
    return least_offset(offset) > 0 || offset->backwards;
}

static int worst_first(const void *left, const void *right)
{
    const struct offset *a = *(const struct offset *const *)left,
                        *b = *(const struct offset *const *)right;
    const double ranks[][2] = {
        {least_offset(a), least_offset(b)},
        {a->backwards, b->backwards},
        {most_offset(a), most_offset(b)},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(ranks); i++)
        if (ranks[i][0] != ranks[i][1])
            return ranks[i][0] > ranks[i][1] ? -1 : 1;
    return 0;
}

static void add_summary(struct draft *draft, const struct result *result, const struct row *row)
{
    size_t pairs = 0, bad = 0;
    for (size_t i = 0; i < result->offset_count; i++) {
        const bool is_own = &result->rows[result->offsets[i].row] == row;
        pairs += is_own;
        bad += is_own && disagrees(&result->offsets[i]);
    }
    const char *name = names_row(&row->key);
    const struct number most = number_bounded_duration(row->skew.most_ns, BOUND_UPPER);
    if (clock_faults_disagrees(row))
        document_item(&draft->doc, "%s disagrees%s; the largest offset is %s.", name,
                      pairs ? text_of(" in %zu of %s", bad, names_count(pairs, "pair")) : "",
                      names_or(most.text, "unknown"))
            ->mark = MARK_BAD;
    else
        document_item(&draft->doc, "%s: any offset is %s%s, and no reading went backwards.", name,
                      most.text, pairs ? text_of(" in %s", names_count(pairs, "pair")) : "");
}

static void add_pair(struct table *table, const struct result *result, const struct offset *offset)
{
    const enum mark mark = disagrees(offset) ? MARK_BAD : MARK_NONE;
    table_cell(table, "%s", names_row(&result->rows[offset->row].key));
    table_number(table, offset->cpu);
    table_number(table, offset->other_cpu);
    table_difference(table, estimate_within(offset->ns, offset->ns_lo, offset->ns_hi))->mark = mark;
    table_number(table, offset->readings);
    table_number(table, offset->backwards)->mark = mark;
    table_number(table, offset->backwards ? offset->back_ns : NAN);
}

/* A screen gets only the worst of the pairs that disagree. */
static void add_pairs(struct draft *draft, const struct result *result)
{
    g_autoptr(GPtrArray) pairs = g_ptr_array_new();
    for (size_t i = 0; i < result->offset_count; i++)
        if (draft->full || disagrees(&result->offsets[i]))
            g_ptr_array_add(pairs, &result->offsets[i]);
    if (!pairs->len)
        return;
    g_ptr_array_sort(pairs, worst_first);
    const size_t shown = draft->full ? pairs->len : MIN(pairs->len, MOST_PAIRS_ON_SCREEN);
    struct table *table = document_table(&draft->doc);
    table_column(table, ALIGN_LEFT, "row");
    TABLE_COLUMNS(table, ALIGN_NUMBER, "CPU", "other", "offset ns", "readings", "back",
                  "by up to ns");
    table->key_columns = 3;
    for (size_t i = 0; i < shown; i++)
        add_pair(table, result, pairs->pdata[i]);
    draft_fold(draft, table, "Every pair, the worst first");
    draft_end_table(draft, table);
    document_note(&draft->doc, "offset: how far the other CPU is ahead; ± is a certain bound");
    if (shown < result->offset_count)
        document_note(&draft->doc, "Lines shown: %zu of %zu, the worst; --full has all.", shown,
                      result->offset_count);
}

void agreement_add(struct draft *draft, const struct run *run)
{
    const struct result *result = run->result;
    const char *note = meta_get(result, "skew.note");
    if (draft->view->options->relative || !(view_clocks(draft->view, run)->has_suite || *note))
        return;
    draft_section(draft, run, "Agreement between CPUs");
    const size_t before = draft->doc.block_count;
    EACH_ROW (row, result)
        if (clock_faults_disagrees(row) ||
            (!isnan(row->skew.most_ns) && (draft->full || run_is_usual(run, &row->key))))
            add_summary(draft, result, row);
    if (draft->doc.block_count == before)
        document_paragraph(&draft->doc, "Not measured: %s.",
                           names_or(note, "that takes --suite clocks"));
    else if (*note)
        document_item(&draft->doc, "Not all was measured: %s.", note)->mark = MARK_NOTICE;
    add_pairs(draft, result);
}
