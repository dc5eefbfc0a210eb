#include "report/pages/draft.h"

#include "report/names.h"
#include "report/number.h"
#include "results/meta.h"
#include "util/text.h"

enum { LONGEST_OPEN_TABLE = 40 };

static const struct {
    const char *sign, *meaning;
    bool stands_out;
} signs[] = {
    [SIGN_KERNEL] = {"*", "entered the kernel, although called through libc or the vDSO", true},
    [SIGN_UNPROVEN] = {"?", "kernel entry could not be observed", false},
    [SIGN_VARIES] = {"v", "the count varies: this is its mean, ± the 95% interval", false},
    [SIGN_MULTIPLEXED] = {"m", "multiplexed: scaled up from the time in which the counter ran",
                          false},
    [SIGN_CHANGED] = {"!", "a change that stands well clear of its interval", true},
    [SIGN_DIFFERS] = {"≠", "differs from the baseline", true},
    [SIGN_INLINE] = {"i", "by the path inline: an instruction, and no call", false},
    [SIGN_AT_MOST] = {"≤", "an upper bound: it rests on disturbed calls, and may be far too high",
                      false},
    [SIGN_AT_LEAST] = {"≥", "a lower bound: it is set against an upper bound", false},
    [SIGN_ROUGH] = {"≈", "rough: it rests on disturbed calls, and may be off either way", false},
    [SIGN_AS_RUN] = {"as run:",
                     "how much longer calls really took on average, on the line's worst path",
                     false},
    [SIGN_STEP] = {"step:",
                   "as observed, where resolution is as claimed; ≤ if none showed, ≥ if the clock "
                   "stood still",
                   false},
};

void draft_free(struct draft *draft)
{
    document_free(&draft->doc);
    strings_free(&draft->reasons);
}

void draft_section(struct draft *draft, const struct run *run, const char *title)
{
    if (draft->view->count > 1)
        document_subheading(&draft->doc, "%s: %s", title, run->result->name);
    else
        document_heading(&draft->doc, "%s", title);
}

struct table *draft_row_table(struct draft *draft)
{
    struct table *table = document_table(&draft->doc);
    TABLE_COLUMNS(table, ALIGN_LEFT, "case", "path", "with");
    table->key_columns = table->column_count;
    return table;
}

void draft_key_cells(struct table *table, const struct key *key, enum axis omitted)
{
    table_cell(table, "%s", key->on[AXIS_CASE]);
    table_cell(table, "%s", key->on[AXIS_PATH]);
    table_cell(table, "%s", names_variant(key, omitted));
}

static void find_bound_signs(struct draft *draft, const struct table *table)
{
    for (size_t i = 0; i < table->cell_count; i++) {
        const struct table_column *column = &table->columns[i % table->column_count];
        draft->signs_used |= (unsigned)column->holds_steps << SIGN_STEP;
        for (enum sign sign = SIGN_AT_MOST; sign <= SIGN_ROUGH; sign++)
            if (column->align == ALIGN_NUMBER && !column->holds_steps &&
                text_starts_with(table->cells[i].text, signs[sign].sign))
                draft->signs_used |= 1U << sign;
    }
}

void draft_end_table(struct draft *draft, struct table *table)
{
    table_drop_empty_columns(table);
    find_bound_signs(draft, table);
    for (size_t i = 0; i < G_N_ELEMENTS(signs); i++)
        if (draft->signs_used & ~draft->signs_explained & 1U << i)
            document_note(&draft->doc, "%s%s %s", signs[i].sign, i >= SIGN_AS_RUN ? "" : "  ",
                          signs[i].meaning);
    draft->signs_explained = draft->signs_used;
    for (size_t *next = &draft->reasons_explained; *next < draft->reasons.count; ++*next)
        document_note(&draft->doc, "[%zu] %s", *next + 1, draft->reasons.items[*next]);
}

void draft_fold(struct draft *draft, struct table *table, const char *what)
{
    if (draft->view->count > 1 || table_rows(table) > LONGEST_OPEN_TABLE)
        table->folded = text_of("%s (%zu lines)", what, table_rows(table));
}

void draft_sign(struct draft *draft, struct cell *cell, enum sign sign)
{
    g_strlcat(cell->flags, signs[sign].sign, sizeof cell->flags);
    cell->mark = signs[sign].stands_out ? MARK_NOTICE : cell->mark;
    draft->signs_used |= 1U << sign;
}

static void add_reason_cell(struct draft *draft, struct table *table, const struct row *row)
{
    const bool failed = row->status == STATUS_FAILED;
    const char *reason = text_of("%s: %s", status_names[row->status],
                                 names_or(row->reason, "no reason was recorded"));
    const size_t number = strings_add_once(&draft->reasons, reason) + 1;
    table_cell(table, "%s[%zu]", failed ? "failed" : "n/a", number)->mark =
        failed ? MARK_BAD : MARK_FAINT;
}

/* The probe sees system calls only, so `user` says nothing of a fault or a VM exit. */
static const char *entry_word(const struct row *row)
{
    const bool known = row->entry == ENTRY_KERNEL ||
                       (row->entry == ENTRY_USER && row->traits.crossing <= CROSSING_SYSCALL);
    return known ? entry_names[row->entry] : status_names[STATUS_OK];
}

struct cell *draft_count_cell(struct draft *draft, struct table *table, struct estimate count)
{
    struct cell *cell = table_count(table, count, "");
    if (cell->detail)
        draft_sign(draft, cell, SIGN_VARIES);
    return cell;
}

struct estimate draft_percent(enum measure measure, struct estimate percent)
{
    const bool repeats = measure == MEASURE_INSTRUCTIONS && estimate_half_width(percent) == 0;
    return repeats ? estimate_bare(percent.value) : percent;
}

static struct cell *add_figure_cell(struct draft *draft, struct table *table, const struct row *row,
                                    enum digits digits)
{
    const struct estimate cost = row_cost(row);
    if (row_cost_unit(row) == UNIT_INSTRUCTIONS)
        return draft_count_cell(draft, table, cost);
    if (row && row->quality == QUALITY_EMULATED)
        return table_cell(table, "%s", entry_word(row));
    const enum bound bound = view_bound(draft->view, row);
    return digits == BRIEF && row_has_cost(row) && !bound
               ? table_cell(table, "%s", number_brief(cost).text)
               : table_bounded(table, cost, bound);
}

void draft_cost_cell(struct draft *draft, struct table *table, const struct run *run,
                     const struct row *row, enum digits digits)
{
    if (row && row->status != STATUS_OK)
        return add_reason_cell(draft, table, row);
    struct cell *cell = add_figure_cell(draft, table, row, digits);
    if (!row)
        return;
    const bool may_avoid_kernel = row_may_avoid_kernel(row);
    if (may_avoid_kernel && row->entry == ENTRY_KERNEL)
        draft_sign(draft, cell, SIGN_KERNEL);
    if (may_avoid_kernel && row->entry == ENTRY_UNKNOWN && !meta_is_imported(run->result))
        draft_sign(draft, cell, SIGN_UNPROVEN);
}

double draft_relative_interval(const struct draft *draft, const struct row *row)
{
    const bool shows = row_is_real(row) && !view_bound(draft->view, row);
    return shows ? estimate_half_width(row_cost(row)) / row_cost(row).value : NAN;
}

const char *draft_cells_title(const struct draft *draft, const struct run *run, const char *what)
{
    if (run->measure == MEASURE_NONE)
        return text_of("Where each %s runs", what);
    return text_of("%s per %s",
                   run->measure == MEASURE_INSTRUCTIONS ? "Instructions"
                   : draft->view->options->relative     ? "Units"
                                                        : "Nanoseconds",
                   what);
}

const char *draft_cells_words(const struct draft *draft, const struct run *run, const char *under)
{
    return run->measure == MEASURE_TIME
               ? text_of("Cost per call%s, in %s", under, draft->view->unit)
               : text_of("%s%s", draft_cells_title(draft, run, "call"), under);
}

const char *draft_cost_words(const struct draft *draft, const struct row *row)
{
    if (row_cost_unit(row) == UNIT_INSTRUCTIONS)
        return names_instructions(row_cost(row), "");
    return text_of("%s %s%s", number_bounded(row_cost(row), view_bound(draft->view, row)).text,
                   draft->view->unit, row->quality == QUALITY_NOISY ? " (noisy)" : "");
}
