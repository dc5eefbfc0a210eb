/* What the sections share: headings, cells for rows, and the notes under a table. */
#include <stdlib.h>

#include "report/estimate.h"
#include "report/sections/sections.h"
#include "results/meta.h"

enum { LONGEST_OPEN_TABLE = 40 };

static const struct {
    const char *sign, *meaning;
} signs[] = {
    [SIGN_KERNEL] = {"*", "entered the kernel, although called through libc or the vDSO"},
    [SIGN_UNPROVEN] = {"?", "kernel entry could not be observed"},
    [SIGN_NOISY] = {"~", "noisy: disturbed batches had to be used, so the figure may be too high"},
    [SIGN_EMULATED] = {"e", "emulated: the time means nothing"},
    [SIGN_MULTIPLEXED] = {"m", "multiplexed: scaled up from the time in which the counter ran"},
    [SIGN_CHANGED] = {"!", "a change that stands well clear of its interval"},
    [SIGN_DIFFERS] = {"≠", "differs from the baseline"},
};

void draft_free(struct draft *draft)
{
    document_free(&draft->doc);
    strings_free(&draft->reasons);
}

void begin_section(struct draft *draft, const struct run *run, const char *title)
{
    if (draft->view->count > 1)
        document_subheading(&draft->doc, "%s: %s", title, run->name);
    else
        document_heading(&draft->doc, "%s", title);
}

/* An image travels without its page, so it carries its own warning. */
static const char *plot_warning(const struct run *run)
{
    return result_is_emulated(run->result) ? " (emulated)"
           : 2 * run->noisy > run->timed   ? " (noisy)"
                                           : "";
}

struct words plot_name(const struct run *run)
{
    return words_of("%s%s", run->name, plot_warning(run));
}

struct plot *begin_plot(struct draft *draft, const struct run *run, enum plot_kind kind,
                        const char *name, const char *title, const char *caption)
{
    const struct view *view = draft->view;
    struct words file = words_of("%s", name), heading = words_of("%s", title);
    if (run && view->count > 1) {
        file = words_of("%s-%td", name, run - view->runs + 1);
        heading = words_of("%s: %s", title, run->name);
    }
    if (run)
        heading = words_of("%s%s", heading.text, plot_warning(run));
    struct plot *plot = document_plot(&draft->doc, kind, file.text, heading.text, caption);
    plot->value_label = view->options->relative ? "relative cost per call" : "ns per call";
    plot->log_values = true;
    return plot;
}

void reserve_path_colours(struct plot *plot)
{
    for (size_t i = 0; i < USUAL_PATHS; i++)
        strings_add(&plot->series, usual_paths[i]);
}

struct table *begin_row_table(struct draft *draft)
{
    struct table *table = document_table(&draft->doc);
    table_column(table, ALIGN_LEFT, "case");
    table_column(table, ALIGN_LEFT, "path");
    table_column(table, ALIGN_LEFT, "with");
    table->key_columns = table->column_count;
    return table;
}

void add_key_cells(struct table *table, const struct key *key, enum axis omitted)
{
    table_cell(table, "%s", key->on[AXIS_CASE]);
    table_cell(table, "%s", key->on[AXIS_PATH]);
    table_cell(table, "%s", variant_words(key, omitted).text);
}

void end_table(struct draft *draft, struct table *table)
{
    table_drop_empty_columns(table);
    for (size_t i = 0; i < G_N_ELEMENTS(signs); i++)
        if (draft->signs_used & ~draft->signs_explained & 1U << i)
            document_note(&draft->doc, "%-3s %s", signs[i].sign, signs[i].meaning);
    draft->signs_explained = draft->signs_used;
    for (size_t *next = &draft->reasons_explained; *next < draft->reasons.count; ++*next)
        document_note(&draft->doc, "[%zu] %s", *next + 1, draft->reasons.items[*next]);
}

void fold_if_long(struct draft *draft, struct table *table, const char *what)
{
    if (draft->view->count > 1 || table_rows(table) > LONGEST_OPEN_TABLE)
        table->folded = g_strdup_printf("%s (%zu lines)", what, table_rows(table));
}

void add_sign(struct draft *draft, struct cell *cell, enum sign sign)
{
    const size_t length = strlen(cell->flags);
    snprintf(cell->flags + length, sizeof cell->flags - length, "%s", signs[sign].sign);
    draft->signs_used |= 1U << sign;
}

static struct cell *add_reason_cell(struct draft *draft, struct table *table, const struct row *row)
{
    const bool failed = row->status == STATUS_FAILED;
    char *reason = g_strdup_printf("%s: %s", status_names[row->status],
                                   *row->reason ? row->reason : "no reason was recorded");
    size_t index = 0;
    while (index < draft->reasons.count && !g_str_equal(draft->reasons.items[index], reason))
        index++;
    if (index == draft->reasons.count)
        strings_add(&draft->reasons, reason);
    free(reason);
    struct cell *cell = table_cell(table, "%s[%zu]", failed ? "failed" : "n/a", index + 1);
    cell->mark = failed ? MARK_BAD : MARK_FAINT;
    return cell;
}

struct cell *add_cost_cell(struct draft *draft, struct table *table, const struct run *run,
                           const struct row *row, enum digits digits)
{
    if (!row)
        return table_number(table, NAN);
    if (row->status != STATUS_OK)
        return add_reason_cell(draft, table, row);
    struct cell *cell = digits == BRIEF && row_is_timed(row)
                            ? table_cell(table, "%s", number_brief(cost_of(row)).text)
                            : table_estimate(table, cost_of(row));
    const bool may_avoid_kernel =
        g_str_equal(row->key.on[AXIS_PATH], "libc") || g_str_equal(row->key.on[AXIS_PATH], "vdso");
    const bool among_others = draft->view->count > 1;
    if (may_avoid_kernel && row->entry == ENTRY_KERNEL) {
        add_sign(draft, cell, SIGN_KERNEL);
        cell->mark = MARK_NOTICE;
    }
    if (may_avoid_kernel && row->entry == ENTRY_UNKNOWN && !result_is_imported(run->result))
        add_sign(draft, cell, SIGN_UNPROVEN);
    if (row->quality == QUALITY_NOISY && (among_others || run->noisy < run->timed))
        add_sign(draft, cell, SIGN_NOISY);
    if (row->quality == QUALITY_EMULATED && among_others)
        add_sign(draft, cell, SIGN_EMULATED);
    return cell;
}

struct cell *add_ratio_cell(struct table *table, struct estimate ratio)
{
    return table_cell(table, "%s", number_ratio(ratio).text);
}

struct words cost_words(const struct view *view, const struct row *row)
{
    return words_of("%s %s%s", number_estimate(row->figures.ns).text, view->unit,
                    row->quality == QUALITY_NOISY ? " (noisy)" : "");
}

struct words list_words(const struct strings *items, size_t most)
{
    const size_t named = items->count <= most + 1 ? items->count : most;
    struct words words = {""};
    for (size_t i = 0; i < named; i++)
        words = words_of("%s%s%s", words.text,
                         i == 0                  ? ""
                         : i + 1 == items->count ? " and "
                                                 : ", ",
                         items->items[i]);
    return named == items->count ? words
                                 : words_of("%s and %zu more", words.text, items->count - named);
}

struct estimate cost_ratio(const struct row *a, const struct row *b)
{
    const bool mixed = (a->quality == QUALITY_NOISY) != (b->quality == QUALITY_NOISY);
    const double of_all = a->figures.ns_all / b->figures.ns_all;
    return mixed && !isnan(of_all) ? without_interval(of_all)
                                   : estimate_ratio(a->figures.ns, b->figures.ns);
}

bool costs_differ(const struct row *base, const struct row *other)
{
    return row_is_real(base) && row_is_real(other) &&
           !may_be_noise(base->figures.ns.value, base->quality == QUALITY_NOISY,
                         other->figures.ns.value, other->quality == QUALITY_NOISY) &&
           stands_out(estimate_difference(other->figures.ns, base->figures.ns),
                      fmin(base->figures.ns.value, other->figures.ns.value));
}

bool costs_differ_much(const struct view *view, const struct row *base, const struct row *other)
{
    return costs_differ(base, other) && fabs(other->figures.ns.value - base->figures.ns.value) >=
                                            fmax(view->floor, 0.05 * base->figures.ns.value);
}
