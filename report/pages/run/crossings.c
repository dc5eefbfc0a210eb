#include "report/pages/run/crossings.h"

#include "report/names.h"
#include "report/number.h"
#include "report/pages/run/disturbance.h"
#include "util/text.h"

static const struct {
    const char *name;
    const char *subject; /* of its finding; NULL for none */
} boundaries[] = {
    [CROSSING_UNKNOWN] = {"?", NULL},
    [CROSSING_NONE] = {"none", NULL},
    [CROSSING_SYSCALL] = {"syscall", NULL},
    [CROSSING_FAULT] = {"fault", "A fault"},
    [CROSSING_SIGNAL] = {"signal", "A signal with its handler"},
    [CROSSING_SWITCH] = {"switch", "A context switch"},
    [CROSSING_VMEXIT] = {"VM exit", "A VM exit"},
};

enum proof { PROOF_COUNT, PROOF_TRAP, PROOF_NO_TRAP, PROOF_GUEST, PROOF_NONE, PROOFS };

static const struct {
    const char *word, *meaning;
} proofs[] = {
    [PROOF_COUNT] = {"counted", "so many faults, signals or switches per call, beside the timing"},
    [PROOF_TRAP] = {"trapped", "a seccomp filter saw its system call"},
    [PROOF_NO_TRAP] = {"no trap", "a seccomp filter saw no system call"},
    [PROOF_GUEST] = {"inferred", "the instruction exits in a guest, which cannot count that"},
    [PROOF_NONE] = {"unproved", "the crossing could not be observed"},
};

static bool is_of_suite(const struct run *run, const struct row *row)
{
    return row->traits.suite == SUITE_CROSSINGS && run_is_usual(run, &row->key);
}

static bool has_suite(const struct run *run)
{
    EACH_ROW (row, run->result)
        if (is_of_suite(run, row))
            return true;
    return false;
}

bool crossings_stand_alone(const struct run *run)
{
    EACH_ROW (row, run->result)
        if (row->traits.suite != SUITE_CROSSINGS && !row_has(row, TRAIT_MINIMAL))
            return false;
    return has_suite(run);
}

/* The suite's rows, and the minimal system calls that they are read against. */
static GPtrArray *rows_shown(const struct run *run)
{
    GPtrArray *rows = g_ptr_array_new();
    if (!has_suite(run))
        return rows;
    const bool alone = crossings_stand_alone(run);
    const struct row *entry = run_entry_row(run);
    EACH_ROW (row, run->result)
        if (is_of_suite(run, row) || row == entry || (alone && run_is_usual(run, &row->key)))
            g_ptr_array_add(rows, row);
    return rows;
}

static enum proof proof_of(const struct row *row)
{
    if (!isnan(row->crossings_per_call))
        return PROOF_COUNT;
    if (row->traits.crossing == CROSSING_VMEXIT)
        return PROOF_GUEST;
    if (row->traits.crossing > CROSSING_SYSCALL || row->entry == ENTRY_UNKNOWN)
        return PROOF_NONE;
    return row->entry == ENTRY_KERNEL ? PROOF_TRAP : PROOF_NO_TRAP;
}

/* "2.4×", or "" unless both have a real time. */
static struct number multiple_of(const struct row *row, const struct row *other)
{
    if (!row_is_real(row) || !row_is_real(other) || row == other)
        return (struct number){""};
    return number_bounded_ratio(contrast_ratio_by_cycles(row, other), bound_within_run(row, other));
}

/* Gives the set of proofs that the line names. */
static unsigned add_line(struct draft *draft, struct table *table, const struct run *run,
                         const struct row *row, const struct row *entry)
{
    const bool ok = row->status == STATUS_OK;
    const enum proof proof = proof_of(row);
    table_cell(table, "%s", row->key.on[AXIS_CASE]);
    table_cell(table, "%s", row->key.on[AXIS_PATH]);
    table_cell(table, "%s", ok ? boundaries[row->traits.crossing].name : "");
    table_cell(table, "%s%s", ok ? proofs[proof].word : "",
               ok && proof == PROOF_COUNT ? text_of(" %.2f", row->crossings_per_call) : "")
        ->mark = proof == PROOF_NONE ? MARK_NOTICE : MARK_NONE;
    if (row_is_real(row))
        table_bounded(table, row->figures.ns, view_bound(draft->view, row));
    else
        draft_cost_cell(draft, table, run, row, BRIEF);
    table_bounded(table, row_is_real(row) ? row->figures.cycles : estimate_bare(NAN),
                  bound_of(row));
    table_cell(table, "%s", multiple_of(row, entry).text);
    disturbance_add_cell(draft, table, row);
    return ok ? 1U << proof : 0;
}

void crossings_add(struct draft *draft, const struct run *run)
{
    g_autoptr(GPtrArray) rows = rows_shown(run);
    if (!rows->len)
        return;
    const struct row *entry = run_entry_row(run);
    if (draft->full || !crossings_stand_alone(run))
        draft_section(draft, run, "Crossings");
    document_paragraph(&draft->doc, "Cost per call%s, ± any 95%% interval.%s",
                       names_around(" with ", names_variant(&run->usual, AXIS_NONE), ""),
                       row_is_real(entry) && !draft->mail
                           ? text_of(" The ratio is to %s.", names_row(&entry->key))
                           : "");
    struct table *table = document_table(&draft->doc);
    TABLE_COLUMNS(table, ALIGN_LEFT, "case", "path", "crosses", "proof");
    TABLE_COLUMNS(table, ALIGN_NUMBER, draft->view->unit, "cycles", "ratio", "as run");
    table->key_columns = 2;
    unsigned named = 0;
    for (size_t i = 0; i < rows->len; i++)
        named |= add_line(draft, table, run, rows->pdata[i], draft->mail ? NULL : entry);
    if (draft->view->count > 1)
        draft_fold(draft, table, "Crossings");
    draft_end_table(draft, table);
    for (enum proof proof = 0; proof < PROOFS; proof++)
        if (named & 1U << proof)
            document_note(&draft->doc, "%s: %s", proofs[proof].word, proofs[proof].meaning);
}

/* Sets each further row of the boundary against its first. */
static void find_boundary(struct draft *draft, const struct run *run, enum crossing crossing)
{
    const struct row *first = NULL;
    g_autofree char *others = g_strdup("");
    EACH_ROW (row, run->result) {
        if (!is_of_suite(run, row) || !row_is_real(row) || row->traits.crossing != crossing)
            continue;
        if (!first)
            first = row;
        else if (contrast_rows_by_cycles(first, row))
            text_append(&others, " %s costs %s as much.", names_row(&row->key),
                        multiple_of(row, first).text);
        else
            text_append(&others, " %s is not clearly different.", names_row(&row->key));
    }
    if (first)
        document_item(&draft->doc, "%s, %s, costs %s%s%s.%s", boundaries[crossing].subject,
                      names_row(&first->key), draft_cost_words(draft, first),
                      names_around(", or ",
                                   number_bounded(first->figures.cycles, bound_of(first)).text,
                                   " cycles"),
                      names_around(": ", multiple_of(first, run_entry_row(run)).text,
                                   " a minimal system call"),
                      others);
}

void crossings_find(struct draft *draft, const struct run *run)
{
    for (enum crossing crossing = 0; crossing < G_N_ELEMENTS(boundaries); crossing++)
        if (boundaries[crossing].subject)
            find_boundary(draft, run, crossing);
}

/* One result is coloured by boundary, and several by result. */
void crossings_plot(struct draft *draft)
{
    const struct view *view = draft->view;
    const bool alone = view->count == 1;
    struct plot *plot = draft_plot(draft, alone ? view->runs : NULL, PLOT_ROWS, "crossings",
                                   alone ? "Cost by case and boundary" : "Crossings by result",
                                   "Bars are 95% intervals, where the result has them.");
    EACH_RUN (run, view) {
        g_autoptr(GPtrArray) rows = rows_shown(run);
        for (size_t i = 0; i < rows->len; i++) {
            const struct row *row = rows->pdata[i];
            draft_cost_point(draft, plot,
                             alone ? boundaries[row->traits.crossing].name : draft_plot_name(run),
                             names_row(&row->key), row);
        }
    }
}
