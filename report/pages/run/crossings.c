#include "report/pages/run/crossings.h"

#include "report/names.h"
#include "report/number.h"
#include "report/pages/draft_plot.h"
#include "report/pages/run/disturbance.h"
#include "results/analysis/addition.h"
#include "util/text.h"

static const struct {
    const char *name;
    const char *subject; /* in the findings; NULL for none */
} boundaries[] = {
    [CROSSING_UNKNOWN] = {"?", NULL},
    [CROSSING_NONE] = {"none", NULL},
    [CROSSING_SYSCALL] = {"syscall", NULL},
    [CROSSING_FAULT] = {"fault", "a fault"},
    [CROSSING_SIGNAL] = {"signal", "a signal with its handler"},
    [CROSSING_SWITCH] = {"switch", "a context switch"},
    [CROSSING_VMEXIT] = {"VM exit", "a VM exit"},
};

enum proof { PROOF_COUNT, PROOF_TRAP, PROOF_NO_TRAP, PROOF_GUEST, PROOF_NONE, PROOFS };

static const struct {
    const char *word, *meaning;
} proofs[] = {
    [PROOF_COUNT] = {"counted", "so many faults, signals or switches were seen per call"},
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
    const struct row *entry = run->entry;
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

struct number crossings_multiple(const struct row *row, const struct row *other)
{
    if (!row_is_real(row) || !row_is_real(other) || key_equal(&row->key, &other->key))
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
    table_bounded(table, row_times(row)->cycles, bound_of(row));
    table_cell(table, "%s", crossings_multiple(row, entry).text);
    disturbance_add_cell(draft, table, row);
    return ok ? 1U << proof : 0;
}

static bool has_intervals(const struct view *view, const GPtrArray *rows)
{
    for (size_t i = 0; i < rows->len; i++)
        if (row_is_real(rows->pdata[i]) && estimate_has_interval(row_cost(rows->pdata[i])) &&
            !view_bound(view, rows->pdata[i]))
            return true;
    return false;
}

void crossings_add(struct draft *draft, const struct run *run)
{
    g_autoptr(GPtrArray) rows = rows_shown(run);
    if (!rows->len)
        return;
    const struct row *entry = view_whole_run(draft->view, run)->entry;
    if (draft->full || !crossings_stand_alone(run))
        draft_section(draft, run, "Crossings");
    document_paragraph(
        &draft->doc, "%s%s%s.%s",
        run->measure == MEASURE_TIME ? "Cost per call" : draft_cells_title(draft, run, "call"),
        names_around(" with ", names_variant(&run->usual, AXIS_NONE), ""),
        has_intervals(draft->view, rows) ? ", ± the 95% interval" : "",
        row_is_real(entry) && !draft->mail ? text_of(" The ratio is to %s.", names_row(&entry->key))
                                           : "");
    struct table *table = document_table(&draft->doc);
    TABLE_COLUMNS(table, ALIGN_LEFT, "case", "path", "crosses", "proof");
    TABLE_COLUMNS(table, ALIGN_NUMBER, view_unit(draft->view, run->measure), "cycles", "ratio",
                  "as run");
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
    if (named & 1U << PROOF_GUEST && run->measure == MEASURE_INSTRUCTIONS)
        document_note(&draft->doc,
                      "A count has the guest's instructions only, and nothing of a VM exit.");
}

static int cheapest_first(const void *left, const void *right)
{
    const double a = fmax(row_cost(*(const struct row *const *)left).value, 0),
                 b = fmax(row_cost(*(const struct row *const *)right).value, 0);
    return (a > b) - (a < b);
}

/* The work of a VM exit is the host's, so it shows in a time and not in a count. */
bool crossings_cost_is_whole(const struct row *row)
{
    return row_has_cost(row) && (row_is_real(row) || row->traits.crossing != CROSSING_VMEXIT);
}

/* The suite's rows whose cost is proved to hold the crossing, the cheapest first. */
static GPtrArray *rows_crossing(const struct run *run, enum crossing crossing)
{
    GPtrArray *rows = g_ptr_array_new();
    EACH_ROW (row, run->result)
        if (is_of_suite(run, row) && crossings_cost_is_whole(row) &&
            row->traits.crossing == crossing && proof_of(row) != PROOF_NONE)
            g_ptr_array_add(rows, row);
    g_ptr_array_sort(rows, cheapest_first);
    return rows;
}

/* "a fault (page-fault)" */
static const char *subject_of(const struct row *row)
{
    const char *subject = boundaries[row->traits.crossing].subject, *name = row->key.on[AXIS_CASE];
    return strstr(subject, name) ? subject : text_of("%s (%s)", subject, name);
}

/* The cheapest way across each boundary, in minimal system calls if the run has one. */
static void find_scale(struct draft *draft, const struct run *run)
{
    g_autoptr(GPtrArray) steps = g_ptr_array_new();
    for (enum crossing crossing = 0; crossing < G_N_ELEMENTS(boundaries); crossing++) {
        g_autoptr(GPtrArray) rows = rows_crossing(run, crossing);
        if (rows->len && boundaries[crossing].subject)
            g_ptr_array_add(steps, rows->pdata[0]);
    }
    g_ptr_array_sort(steps, cheapest_first);
    const struct row *entry = view_whole_run(draft->view, run)->entry;
    g_auto(auto_strings) parts = {0};
    for (size_t i = 0; i < steps->len; i++) {
        const struct row *row = steps->pdata[i];
        strings_add_printf(&parts, "%s %s%s", subject_of(row), i ? "" : "costs ",
                           row_is_real(entry) ? text_of("%s%s", crossings_multiple(row, entry).text,
                                                        i ? "" : " as much")
                                              : draft_cost_words(draft, row));
    }
    if (parts.count)
        document_item(&draft->doc, "%s, %s.",
                      row_is_real(entry) ? text_of("Against %s", names_row(&entry->key))
                                         : "Of the crossings",
                      names_list(&parts, SIZE_MAX));
}

/* Two ways across one boundary differ by what only one of them does, such as changing page tables.
 */
static void find_step(struct draft *draft, const struct row *least, const struct row *most)
{
    const char *cheap = least->key.on[AXIS_CASE], *dear = most->key.on[AXIS_CASE];
    if (g_str_equal(cheap, dear) || bound_within_run(least, most))
        return;
    if (contrast_rows(least, most) && !row_is_real(least))
        document_item(&draft->doc, "%s costs %s instructions more than %s.", dear,
                      number_counted(addition_of_counts(least, most).cost, "").text, cheap);
    else if (contrast_rows_by_cycles(least, most))
        document_item(&draft->doc, "%s costs %s as much as %s.", dear,
                      crossings_multiple(most, least).text, cheap);
    else if (!draft->view->options->relative) /* which withholds the cycles that could tell */
        document_item(&draft->doc, "%s and %s are not clearly different.", cheap, dear);
}

static void find_spread(struct draft *draft, const struct run *run, enum crossing crossing)
{
    g_autoptr(GPtrArray) rows = rows_crossing(run, crossing);
    for (size_t i = 1; i < rows->len; i++)
        find_step(draft, rows->pdata[i - 1], rows->pdata[i]);
}

const struct row *crossings_cheapest_entry(const struct run *run)
{
    const struct row *least = NULL;
    EACH_ROW (row, run->result)
        if (run_prices_entry(run, row) && row_is_real(row) && !bound_of(row) &&
            (!least || row->figures.ns.value < least->figures.ns.value))
            least = row;
    return least;
}

/* How much of a system call that does real work is the way in and out. */
static void find_entry_share(struct draft *draft, const struct run *run)
{
    const struct row *entry = crossings_cheapest_entry(view_whole_run(draft->view, run));
    g_autoptr(GPtrArray) rows = rows_crossing(run, CROSSING_SYSCALL);
    g_auto(auto_strings) parts = {0};
    for (size_t i = 0; entry && i < rows->len; i++) {
        const struct row *row = rows->pdata[i];
        const double share = contrast_ratio_by_cycles(entry, row).value;
        if (row_is_by(row, "syscall") && !bound_of(row) && share < 1 &&
            contrast_rows_by_cycles(entry, row))
            strings_add_printf(&parts, "%.0f%% of %s", 100 * share, row->key.on[AXIS_CASE]);
    }
    if (parts.count)
        document_item(&draft->doc, "Entry and exit, as %s prices them, are at most %s.",
                      entry->key.on[AXIS_CASE], names_short_list(&parts, 3));
}

static void find_unproved(struct draft *draft, const struct run *run)
{
    g_auto(auto_strings) names = {0};
    EACH_ROW (row, run->result)
        if (is_of_suite(run, row) && row_has_cost(row) && proof_of(row) == PROOF_NONE)
            strings_add_once(&names, row->key.on[AXIS_CASE]);
    if (names.count)
        document_item(&draft->doc, "The crossing could not be observed for %s.",
                      names_short_list(&names, 3))
            ->mark = MARK_NOTICE;
}

void crossings_find(struct draft *draft, const struct run *run)
{
    find_scale(draft, run);
    for (enum crossing crossing = 0; crossing < G_N_ELEMENTS(boundaries); crossing++)
        if (boundaries[crossing].subject)
            find_spread(draft, run, crossing);
    find_entry_share(draft, run);
    find_unproved(draft, run);
}

/* One result is coloured by boundary, and several by result. */
/* In a legend, `syscall` would be taken for the path. */
static const char *boundary_words(enum crossing crossing)
{
    return crossing == CROSSING_SYSCALL ? "system call"
           : crossing == CROSSING_NONE  ? "no crossing"
                                        : boundaries[crossing].name;
}

void crossings_plot(struct draft *draft)
{
    const struct view *view = draft->view;
    const bool alone = view->count == 1;
    struct plot *plot =
        draft_plot(draft, alone ? view->runs : NULL, PLOT_ROWS, "crossings",
                   alone ? "Cost by case and boundary" : "Cost of each crossing by result", "");

    EACH_RUN (run, view) {
        g_autoptr(GPtrArray) rows = rows_shown(run);
        g_ptr_array_sort(rows, cheapest_first);
        for (size_t i = 0; i < rows->len; i++) {
            const struct row *row = rows->pdata[i];
            if (crossings_cost_is_whole(row) && view_shares_axis(view, run))
                draft_plot_cost(draft, plot,
                                alone ? boundary_words(row->traits.crossing) : draft_plot_name(run),
                                names_row(&row->key), row);
        }
    }
}
