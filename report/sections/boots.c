/* Across boots and CPUs: what each mitigation state adds to kernel entry. */
#include <stdlib.h>

#include "report/estimate.h"
#include "report/pricing.h"
#include "report/sections/sections.h"
#include "results/meta.h"
#include "util/memory.h"

enum { DEFAULT_RATE = 100000, MOST_FINDINGS = 6 };

struct line {
    const struct cpu_model *cpu;
    const struct setup *setup;
    struct words cpu_name;
    struct price price;
};

struct matrix {
    struct key call;
    struct line *lines; /* CPU by CPU; none unless some CPU has two states */
    size_t count;
};

/* A hypervisor may give different CPUs one name. */
static struct words cpu_words(const struct view *view, const struct cpu_model *cpu)
{
    const struct result *result = cpu->setups[0].runs[0]->result;
    const char *model = meta_get(result, "cpu.model"), *id = meta_get(result, "cpu.id");
    for (const struct cpu_model *other = view->cpus; other < view->cpus + view->cpu_count; other++)
        if (other != cpu &&
            g_str_equal(meta_get(other->setups[0].runs[0]->result, "cpu.model"), model))
            return words_of("%s (%s)", *model ? model : "CPU", *id ? id : meta_get(result, "arch"));
    return words_of("%s", *model ? model : "an unrecorded CPU");
}

static size_t setups_with_call(const struct cpu_model *cpu, struct key call)
{
    size_t count = 0;
    for (size_t i = 0; i < cpu->count; i++)
        count += run_timed(cpu->setups[i].runs[0], call.on[AXIS_CASE], call.on[AXIS_PATH]) != NULL;
    return count;
}

static void matrix_free(struct matrix *matrix)
{
    for (size_t i = 0; i < matrix->count; i++)
        price_free(&matrix->lines[i].price);
    free(matrix->lines);
    *matrix = (struct matrix){0};
}

/* Two labels on one unchanged machine are not two states. */
static bool is_other_state(const struct line *line)
{
    const struct cpu_model *cpu = line->cpu;
    return line->setup != cpu->baseline &&
           (line->price.changes || result_is_imported(line->setup->runs[0]->result) ||
            !cpu->baseline);
}

static struct matrix matrix_of(const struct view *view)
{
    struct matrix matrix = {0};
    if (!choose_entry_call(view, &matrix.call))
        return matrix;
    bool wanted = false;
    for (const struct cpu_model *cpu = view->cpus; cpu < view->cpus + view->cpu_count; cpu++) {
        const size_t measured = setups_with_call(cpu, matrix.call);
        for (size_t i = 0; measured && i < cpu->count; i++) {
            struct line *line = APPEND(matrix.lines, matrix.count);
            *line = (struct line){cpu, &cpu->setups[i], cpu_words(view, cpu),
                                  price_of(view, cpu, &cpu->setups[i], matrix.call)};
            wanted |= measured > 1 && is_other_state(line);
        }
    }
    if (!wanted)
        matrix_free(&matrix);
    return matrix;
}

static double call_rate(const struct view *view)
{
    return view->options->rate > 0 ? view->options->rate : DEFAULT_RATE;
}

/* In percent. Unknown under --relative, where it would give the time away. */
static struct estimate core_share(const struct view *view, const struct price *price)
{
    return estimate_scaled(price->added_ns,
                           view->options->relative ? NAN : 100 * call_rate(view) / 1e9);
}

static void add_added_cell(struct draft *draft, struct table *table, const struct price *price)
{
    if (price->obstacle) {
        table_cell(table, "%s", price->obstacle)->mark = MARK_FAINT;
        return;
    }
    struct cell *cell = table_difference(table, price->added_ns);
    if (price->stands_out) {
        add_sign(draft, cell, SIGN_CHANGED);
        cell->mark = MARK_NOTICE;
    }
    if (price->noisy)
        add_sign(draft, cell, SIGN_NOISY);
}

static void add_matrix(struct draft *draft, const struct matrix *matrix)
{
    struct strings states = {0};
    for (int any = 0; any < 2; any++)
        for (const struct line *line = matrix->lines; line < matrix->lines + matrix->count; line++)
            if ((any || line->setup == line->cpu->baseline) &&
                !strings_contain(&states, line->setup->state))
                strings_add(&states, line->setup->state);
    struct table *table = document_table(&draft->doc);
    table_column(table, ALIGN_LEFT, "CPU");
    for (size_t i = 0; i < states.count; i++)
        table_column(table, ALIGN_NUMBER, "%s", states.items[i]);
    for (size_t first = 0; first < matrix->count; first += matrix->lines[first].cpu->count) {
        const struct line *lines = &matrix->lines[first];
        table_cell(table, "%s", lines->cpu_name.text);
        for (size_t i = 0; i < states.count; i++) {
            size_t at = 0;
            while (at < lines->cpu->count && !g_str_equal(lines[at].setup->state, states.items[i]))
                at++;
            if (at < lines->cpu->count)
                add_added_cell(draft, table, &lines[at].price);
            else
                table_number(table, NAN);
        }
    }
    end_table(draft, table);
    strings_free(&states);
}

static void add_plot(struct draft *draft, const struct matrix *matrix)
{
    struct plot *plot = begin_plot(draft, NULL, PLOT_ROWS, "mitigations",
                                   "Added cost of kernel entry, against each CPU's baseline", "");
    plot->value_label =
        draft->view->options->relative ? "added relative cost" : "added ns per call";
    plot->reference = 0;
    for (const struct line *line = matrix->lines; line < matrix->lines + matrix->count; line++)
        plot_add(plot, line->setup->state, line->cpu_name.text, line->price.added_ns);
}

static void explain_changes(struct draft *draft, const struct line *line)
{
    const struct price *price = &line->price;
    const struct result *result = line->setup->runs[0]->result;
    if (!line->cpu->baseline || line->setup == line->cpu->baseline)
        return;
    if (result_is_imported(result) || result_is_imported(line->cpu->baseline->runs[0]->result)) {
        document_item(&draft->doc, "%s: an imported result does not record what differs.",
                      line->setup->state);
        return;
    }
    char *mitigations = strings_join(&price->mitigations, ", ");
    char *others = strings_join(&price->others, ", ");
    document_item(&draft->doc, "%s: %s%s%s%s.%s", line->setup->state,
                  *mitigations ? "mitigations that differ: " : "no mitigation differs", mitigations,
                  *others ? "; other differences: " : "", others,
                  price->changes > 1
                      ? " More than one thing changed, so the cost is not that of any one."
                      : "")
        ->mark = price->changes > 1 ? MARK_NOTICE : MARK_NONE;
    free(mitigations);
    free(others);
}

static void add_cpu(struct draft *draft, const struct line *lines)
{
    const struct view *view = draft->view;
    document_subheading(&draft->doc, "States of %s", lines->cpu_name.text);
    struct table *table = document_table(&draft->doc);
    table_column(table, ALIGN_LEFT, "state");
    table_column(table, ALIGN_NUMBER, "boots");
    table_column(table, ALIGN_NUMBER, "%s", view->unit);
    table_column(table, ALIGN_NUMBER, "added %s", view->unit);
    table_column(table, ALIGN_NUMBER, "added cycles");
    table_column(table, ALIGN_NUMBER, "added %%");
    table_column(table, ALIGN_NUMBER, "%% of a core");
    for (const struct line *line = lines; line < lines + lines->cpu->count; line++) {
        table_cell(table, "%s", line->setup->state);
        table_number(table, line->price.boots ? (double)line->price.boots : NAN);
        table_estimate(table, line->price.ns);
        add_added_cell(draft, table, &line->price);
        table_difference(table, line->price.added_cycles);
        table_difference(table, line->price.added_pct);
        table_difference(table, core_share(view, &line->price));
    }
    end_table(draft, table);
    for (const struct line *line = lines; line < lines + lines->cpu->count; line++)
        explain_changes(draft, line);
}

static bool rests_on_one_boot(const struct price *price)
{
    return !price->obstacle && (price->boots == 1 || price->baseline_boots == 1);
}

void add_boots(struct draft *draft)
{
    const struct view *view = draft->view;
    struct matrix matrix = matrix_of(view);
    if (!matrix.count)
        return;
    bool one_boot = false, by_cycles = false;
    for (size_t i = 0; i < matrix.count; i++) {
        one_boot |= rests_on_one_boot(&matrix.lines[i].price);
        by_cycles |= matrix.lines[i].price.by_cycles;
    }
    const struct words share =
        words_of(" The share of a core is at %.15g system calls a second.", call_rate(view));
    document_heading(&draft->doc, "Across boots and CPUs");
    document_paragraph(
        &draft->doc,
        "What each state adds to kernel entry (%s), in %s, against the baseline of the same "
        "CPU.%s%s",
        row_words(&matrix.call, AXIS_NONE).text, view->unit,
        by_cycles ? " Where both have cycles, it is the added cycles at the baseline's clock speed."
                  : "",
        view->options->relative ? "" : share.text);
    add_matrix(draft, &matrix);
    document_paragraph(
        &draft->doc,
        "Entry cost leaves out the mitigations that act on a context switch or a VM exit, "
        "so a real workload can lose more.%s",
        one_boot ? " Where a state has one boot, boot-to-boot variation is unmeasured and the "
                   "interval is too narrow."
                 : "");
    add_plot(draft, &matrix);
    for (size_t first = 0; first < matrix.count; first += matrix.lines[first].cpu->count)
        add_cpu(draft, &matrix.lines[first]);
    matrix_free(&matrix);
}

static void find_in_line(struct draft *draft, const struct line *line)
{
    const struct view *view = draft->view;
    const struct price *price = &line->price;
    const struct words share =
        words_of(", or %s%% of a core at %.15g calls a second",
                 number_signed(core_share(view, price)).text, call_rate(view));
    const struct words cycles =
        words_of(" (%s cycles)", number_difference(price->added_cycles).text);
    document_item(&draft->doc, "On %s, %s against %s %s kernel entry%s %s %s%s%s.%s%s%s",
                  line->cpu_name.text, line->setup->state, line->cpu->baseline->state,
                  price->stands_out ? "changes" : "makes no clear change to",
                  price->stands_out ? " by" : ":", number_difference(price->added_ns).text,
                  view->unit, !isnan(price->added_cycles.value) ? cycles.text : "",
                  price->stands_out && !view->options->relative ? share.text : "",
                  price->changes > 1 ? " More than one thing changed." : "",
                  rests_on_one_boot(price) ? " A side has only one boot." : "",
                  price->noisy ? " A run was noisy." : "");
}

void find_in_boots(struct draft *draft)
{
    struct matrix matrix = matrix_of(draft->view);
    size_t count = 0;
    for (int clear = 1; clear >= 0; clear--)
        for (const struct line *line = matrix.lines; line && line < matrix.lines + matrix.count;
             line++)
            if (!line->price.obstacle && line->price.stands_out == clear && count++ < MOST_FINDINGS)
                find_in_line(draft, line);
    if (count > MOST_FINDINGS)
        document_item(&draft->doc, "States priced only under \"Across boots and CPUs\": %zu more.",
                      count - MOST_FINDINGS);
    matrix_free(&matrix);
}
