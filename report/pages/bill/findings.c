#include "report/pages/bill/findings.h"

#include "report/names.h"
#include "report/number.h"
#include "report/pages/bill/ranks.h"
#include "report/pages/bill/remarks.h"
#include "report/pages/bill/shares.h"
#include "report/pages/bill/words.h"
#include "results/meta.h"
#include "results/setting.h"
#include "util/text.h"

enum { MOST_BILLS = 4, MOST_NAMED = 4, FAR_MORE = 2 };

/* An extra line is no part of a total, and so is not named as its dearest. */
static bool is_single(const struct bill *bill, const struct bill_line *line)
{
    return line->kind == line_single_kind(bill);
}

/* The dearest single mitigation that is clear, or NULL. Sets whether it is clear of the others. */
static const struct bill_line *dearest_at(const struct bill *bill, enum boundary at, bool *alone)
{
    const struct bill_line *dearest = NULL;
    EACH_LINE (line, bill)
        if (is_single(bill, line) && line->at[at].is_clear && line->at[at].cost.value > 0 &&
            (!dearest || line->at[at].cost.value > dearest->at[at].cost.value))
            dearest = line;
    *alone = dearest && !dearest->at[at].too_high;
    EACH_LINE (line, bill)
        if (*alone && line != dearest && is_single(bill, line))
            *alone = !line->at[at].too_low &&
                     !(fmax(line->at[at].cost.hi, line->at[at].cost.value) >=
                       fmin(dearest->at[at].cost.lo, dearest->at[at].cost.value));
    return dearest;
}

static const char *figure_words(const struct view *view, const struct bill *bill,
                                const struct bill_line *line, enum boundary at)
{
    const struct charge *charge = &line->at[at];
    if (at != BOUNDARY_SERVICE)
        return bill_cost_words(view, bill, charge, "");
    return text_of("%s%% of a core%s", number_bounded(charge->cost, bill_bound(view, charge)).text,
                   names_around(" (without the ", bill_rates_left_out(view, line), ")"));
}

static const char *dearest_words(const struct view *view, const struct bill *bill, enum boundary at)
{
    bool alone;
    const struct bill_line *line = dearest_at(bill, at, &alone);
    if (!line)
        return "";
    const char *most = bill->measure == MEASURE_TIME ? "dearest" : "largest";
    return text_of(" %s is %s, at %s.",
                   alone ? text_of("The %s%s", most, bill->unpriced.count ? " of those priced" : "")
                         : text_of("None is clearly the %s; one", most),
                   line->title, figure_words(view, bill, line, at));
}

static void say_boundary(struct draft *draft, const struct bill *bill, enum boundary at,
                         const char *what)
{
    const struct view *view = draft->view;
    const struct bill_line *total = line_find(bill, LINE_TOTAL);
    const struct charge *charge = total ? &total->at[at] : NULL;
    const char *dearest = dearest_words(view, bill, at);
    const char *caveat =
        text_of("%s%s%s",
                names_around(" Its defaults have ",
                             posture_already_off(&bill->setup->defaults->posture), "."),
                names_around(" The total leaves out ", names_list(&bill->left_on, MOST_NAMED), "."),
                bill_rests_on_one_boot(bill) ? " A side has only one boot." : "");
    if (!charge || isnan(charge->cost.value))
        document_item(&draft->doc, "On %s, %s %s %s.%s%s", bill_machine(view, bill), what,
                      at == BOUNDARY_SERVICE ? "take" : "costs",
                      figure_words(view, bill, bill->lines, at),
                      names_or(dearest, " No single mitigation is shown to add to that."), caveat);
    else if (!charge->is_clear && bill_bound(view, charge))
        document_item(
            &draft->doc,
            "On %s, disturbed runs leave open what the mitigations add to %s: %s. Repeat them.%s",
            bill_machine(view, bill), what, figure_words(view, bill, total, at), caveat);
    else if (!charge->is_clear)
        document_item(&draft->doc, "On %s, the mitigations make no clear change to %s: %s.%s%s",
                      bill_machine(view, bill), what, figure_words(view, bill, total, at), dearest,
                      caveat);
    else
        document_item(&draft->doc,
                      "On %s, the mitigations add %s to %s, which is %s%% of the whole.%s%s",
                      bill_machine(view, bill), figure_words(view, bill, total, at), what,
                      bill_percent_words(view, bill, charge), dearest, caveat);
}

/* The largest clear part of the whole that the total or a single mitigation has there. */
static double gravity_at(const struct bill *bill, enum boundary at)
{
    double most = 0;
    EACH_LINE (line, bill)
        if ((is_single(bill, line) || line->kind == LINE_TOTAL) && line->at[at].is_clear)
            most = fmax(most, line->at[at].pct.value);
    return most;
}

/* The system call alone would call a mitigation free that doubles a context switch. */
static enum boundary gravest_boundary(const struct bill *bill)
{
    enum boundary gravest = BOUNDARY_CALL;
    for (enum boundary at = 0; at < BOUNDARIES; at++)
        gravest = gravity_at(bill, at) > gravity_at(bill, gravest) ? at : gravest;
    return gravity_at(bill, gravest) > FAR_MORE * gravity_at(bill, BOUNDARY_CALL) ? gravest
                                                                                  : BOUNDARY_CALL;
}

static void say_other_lines(struct draft *draft, const struct bill *bill)
{
    g_auto(auto_strings) parts = {0};
    EACH_LINE (line, bill)
        if ((line->kind == LINE_CONDITION || line->kind == LINE_RESULT) &&
            !isnan(line->at[BOUNDARY_SERVICE].cost.value))
            strings_add_printf(&parts, "%s adds %s%s", line->title,
                               figure_words(draft->view, bill, line, BOUNDARY_SERVICE),
                               line->at[BOUNDARY_SERVICE].is_clear ? ""
                                                                   : ", which is no clear change");
    if (parts.count)
        document_item(&draft->doc, "At these rates%s, %s.",
                      line_find(bill, LINE_RESULT) ? text_of(", against %s", bill->reference.name)
                                                   : "",
                      names_short_list(&parts, MOST_NAMED));
}

static void say_bill(struct draft *draft, const struct bill *bill)
{
    const enum boundary other = gravest_boundary(bill);
    if (bill->setup->is_experiment && bill->rows[BOUNDARY_CALL])
        say_boundary(draft, bill, BOUNDARY_CALL, "a system call");
    if (bill->setup->is_experiment && other != BOUNDARY_CALL)
        say_boundary(draft, bill, other, text_of("a %s", bill_boundary_title(other)));
    if (!bill_has_shares(bill))
        return;
    const char *rates = bill_rates_words(draft->view->options->rates);
    if (bill->setup->is_experiment)
        say_boundary(draft, bill, BOUNDARY_SERVICE, rates);
    else
        document_item(&draft->doc, "On %s, the crossings alone of %s take %s.",
                      bill_machine(draft->view, bill), rates,
                      figure_words(draft->view, bill, bill->lines, BOUNDARY_SERVICE));
    say_other_lines(draft, bill);
}

/* True if the two were booted to differ in mitigations, and it said what keeps them apart. */
static bool say_obstacle(struct draft *draft, const struct setup *a, const struct setup *b)
{
    const struct result *first = setup_result(a), *second = setup_result(b);
    if (!setting_same_cpu(first, second) || meta_agrees(first, second, "kernel.options") ||
        (a->is_experiment && b->is_experiment) || !posture_is_recorded(first) ||
        !posture_is_recorded(second))
        return false;
    g_auto(auto_posture_change) change =
        posture_change(&a->defaults->posture, &b->defaults->posture);
    if (change.removed.count || change.added.count)
        document_item(&draft->doc,
                      "%s and %s differ in their mitigations, but also in their %s, so no bill "
                      "sets them against each other.",
                      first->name, second->name, setup_difference(a, b))
            ->mark = MARK_NOTICE;
    return change.removed.count || change.added.count;
}

static void say_why_none(struct draft *draft)
{
    const struct setups *setups = &draft->view->bills.setups;
    bool emulated = false, said = false;
    for (const struct setup *setup = setups->items; setup < setups->items + setups->count;
         setup++) {
        emulated |= setup->is_experiment &&
                    boundary_run(draft->view->runs, setup_result(setup))->measure == MEASURE_NONE;
        said = said || (setup != setups->items && say_obstacle(draft, setups->items, setup));
    }
    if (emulated)
        document_item(&draft->doc,
                      "Emulated times price no mitigation; boot --sweep --exact counts "
                      "the instructions that each adds.");
}

void bill_add_findings(struct draft *draft)
{
    const struct bills *bills = &draft->view->bills;
    size_t said = 0;
    for (const struct bill *bill = bills->items; bill < bills->items + bills->count; bill++)
        if ((bill->setup->is_experiment || bill_has_shares(bill)) && said++ < MOST_BILLS)
            say_bill(draft, bill);
    bill_find_ranks(draft);
    say_why_none(draft);
}
