#include "report/pages/bill/words.h"

#include "report/names.h"
#include "report/number.h"
#include "results/meta.h"
#include "util/text.h"

enum { MOST_NAMED = 8 };

const char *bill_boundary_title(enum boundary at)
{
    static const char *const titles[BILL_COLUMNS] = {
        "system call", "deep call", "fault", "switch", "socket switch", "VM exit", "% of a core"};
    return titles[at];
}

const char *bill_rate_title(enum rate rate)
{
    static const char *const titles[RATES] = {"system calls", "switches", "faults", "VM exits"};
    return titles[rate];
}

const char *bill_machine(const struct view *view, const struct bill *bill)
{
    static const char *const keys[] = {"boot.cpu_model", "cpu.id", "kernel.release", "host",
                                       "method"};
    const struct result *own = setup_result(bill->setup);
    g_auto(auto_strings) details = {0};
    for (const struct bill *other = view->bills.items;
         other < view->bills.items + view->bills.count; other++) {
        const struct result *theirs = setup_result(other->setup);
        if (other == bill || !g_str_equal(names_cpu(own), names_cpu(theirs)))
            continue;
        size_t i = 0;
        while (i < G_N_ELEMENTS(keys) && meta_agrees(own, theirs, keys[i]))
            i++;
        strings_add_once(&details,
                         names_or(i < G_N_ELEMENTS(keys) ? meta_get(own, keys[i]) : "", own->name));
    }
    g_autofree char *list = strings_join(&details, ", ");
    return text_of("%s%s", names_cpu(own), names_around(" (", list, ")"));
}

const char *bill_line_title(const struct bill *bill, const struct bill_line *line)
{
    static const char *const kinds[LINE_RESULT + 1] = {
        [LINE_EXTRA] = "extra: ", [LINE_CONDITION] = "under ", [LINE_RESULT] = "result "};
    const bool has_one_kind = !bill->setup->is_experiment && line->kind == LINE_CONDITION;
    return text_of("%s%s", has_one_kind ? "" : kinds[line->kind] ?: "", line->title);
}

static void add_list(char **text, const char *what, const struct strings *items)
{
    if (items->count)
        text_add(text, "; ", "%s %s", names_short_list(items, MOST_NAMED), what);
}

const char *bill_why_unattributed(const struct bill_line *line)
{
    const struct posture_change *change = &line->change;
    g_autofree char *text = NULL;
    add_list(&text, "went off", &change->removed);
    add_list(&text, "came on", &change->added);
    if (!text)
        text = g_strdup("no mitigation differs");
    add_list(&text, "changed too", &change->others);
    return text_intern(text);
}

const char *bill_rates_words(const struct rates *rates)
{
    g_auto(auto_strings) parts = {0};
    for (enum rate rate = 0; rate < RATES; rate++)
        if (!isnan(rates->per_s[rate]))
            strings_add_printf(&parts, "%s %s", number_plain(rates->per_s[rate]).text,
                               bill_rate_title(rate));
    return text_of("%s a second", names_list(&parts, RATES));
}

/* An uncertain unit scales a difference of either sign. */
enum bound bill_bound(const struct view *view, const struct charge *charge)
{
    return view->unit_bound ? BOUND_ROUGH
                            : BOUND_UPPER * charge->too_high | BOUND_LOWER * charge->too_low;
}

const char *bill_cost_words(const struct view *view, const struct bill *bill,
                            const struct charge *charge, const char *sign)
{
    if (bill->measure == MEASURE_INSTRUCTIONS)
        return names_instructions(charge->cost, sign);
    const enum bound bound = bill_bound(view, charge);
    return text_of("%s %s",
                   (*sign ? number_bounded_difference : number_bounded)(charge->cost, bound).text,
                   view->unit);
}

const char *bill_percent_words(const struct view *view, const struct bill *bill,
                               const struct charge *charge)
{
    return text_intern(
        number_bounded(draft_percent(bill->measure, charge->pct), bill_bound(view, charge)).text);
}

void bill_cost_cell(struct draft *draft, struct table *table, const struct bill *bill,
                    const struct bill_line *line, enum boundary at)
{
    const struct charge *charge = &line->at[at];
    const enum bound bound = bill_bound(draft->view, charge);
    const bool whole = line->kind == LINE_WHOLE;
    struct cell *cell = bill->measure == MEASURE_INSTRUCTIONS
                            ? table_count(table, charge->cost, whole ? "" : "+")
                        : whole ? table_bounded(table, charge->cost, bound)
                                : table_bounded_difference(table, charge->cost, bound);
    if (charge->is_clear && estimate_half_width(charge->cost) != 0)
        draft_sign(draft, cell, SIGN_CHANGED);
}

void bill_percent_cell(struct draft *draft, struct table *table, const struct bill *bill,
                       const struct charge *charge)
{
    table_bounded(table, draft_percent(bill->measure, charge->pct),
                  bill_bound(draft->view, charge));
}
