#include "report/pages/run/disturbance.h"

#include "report/as_run.h"
#include "report/names.h"
#include "report/number.h"
#include "results/analysis/contrast.h"
#include "util/text.h"

enum { MOST_FINDINGS = 3 };

/* Of the time as run. The smallest excess that is shown still has a cause above this. */
static const double LEAST_DELAY = 0.009;
/* Of the time as run: a task that takes more competes for the CPU. */
static const double RIVAL_SHARE = 0.05;

/* Rows can share one excess, and the digits that storing drops must not choose between them. */
const struct row *disturbance_worse(const struct row *a, const struct row *b)
{
    static const double TIE = 1.0001;
    const double excess = as_run_excess(a);
    return as_run_excess(b) > (excess > 0 ? (1 + excess) * TIE - 1 : 0) ? b : a;
}

static enum bound as_run_bound(const struct row *row)
{
    return as_run_is_inferred(row) ? BOUND_ROUGH : BOUND_NONE;
}

enum bound disturbance_bound(const struct view *view, const struct row *row)
{
    return bound_against(as_run_bound(row), view->unit_bound);
}

void disturbance_add_cell(struct draft *draft, struct table *table, const struct row *row)
{
    const double percent = round(100 * as_run_excess(row));
    if (percent == 0) {
        table_cell(table, "%s", "");
        return;
    }
    const enum bound bound = bound_against(as_run_bound(row), bound_of(row));
    table_cell(table, "%s%%", number_bounded_percent(estimate_bare(percent), bound).text);
    draft->signs_used |= 1U << SIGN_AS_RUN;
}

static const char *delay_name(const struct run *run, const struct row *row, enum delay delay)
{
    static const char *const names[] = {
        [DELAY_TASK] = "another task",
        [DELAY_STEAL] = "steal by the host",
        [DELAY_INTERRUPTS] = "interrupts",
        [DELAY_SIBLING] = "a busy sibling thread or a lower clock speed",
        [DELAY_STALLS] = "rare stalls or dear processes",
    };
    if (delay == DELAY_SIBLING && key_condition_value(&row->key, "smt-busy"))
        return "a slower core";
    const bool may_be_steal =
        isnan(as_run_steal(run->result)) && (delay == DELAY_TASK || delay == DELAY_INTERRUPTS);
    return text_of("%s%s", names[delay], may_be_steal ? " or steal" : "");
}

static enum delay largest_delay(const double ns[DELAYS])
{
    enum delay largest = 0;
    for (enum delay delay = 0; delay < DELAYS; delay++)
        largest = ns[delay] > ns[largest] ? delay : largest;
    return largest;
}

static const char *adaptive_causes(const struct run *run, const struct row *row)
{
    double ns[DELAYS];
    as_run_delays(run->result, row, ns);
    g_auto(auto_strings) causes = {0};
    for (size_t i = 0; i < DELAYS; i++) {
        const enum delay delay = largest_delay(ns);
        const double share = ns[delay] / as_run_ns(row);
        if (share > LEAST_DELAY)
            strings_add_printf(&causes, "%.0f%% %sto %s", 100 * share,
                               i ? "" : "of that time went ", delay_name(run, row, delay));
        ns[delay] = 0;
    }
    return names_list(&causes, SIZE_MAX);
}

/* The fixed method knows which loops lost the CPU, but not for how long. */
static const char *fixed_causes(const struct run *run, const struct row *row)
{
    const double lost = 1 - row->figures.quiet_share, steal = as_run_steal(run->result);
    g_auto(auto_strings) causes = {0};
    if (lost > 0)
        strings_add_printf(&causes, "%.0f%% of its loops lost the CPU", 100 * lost);
    if (steal > LEAST_DELAY)
        strings_add_printf(&causes, "the host stole %.0f%% of the time", 100 * steal);
    if (causes.count)
        return names_list(&causes, SIZE_MAX);
    return isnan(lost) ? "this result does not record why"
                       : "its loops kept the CPU, so a busy sibling thread or a lower clock speed "
                         "is likely";
}

/* Beside a busy task, perf bench read 6% to 30% above the short-lived workers' time as run. */
static const char *beside_plain_loop(const struct run *run, const struct row *row)
{
    double ns[DELAYS];
    as_run_delays(run->result, row, ns);
    return row->quality != QUALITY_FIXED && ns[DELAY_TASK] > RIVAL_SHARE * as_run_ns(row)
               ? " A plain loop, such as perf bench's, runs longer than vdsobench's workers, so "
                 "it can lose still more to that task."
               : " A plain loop, such as perf bench's, measures about the time as run.";
}

static void say_as_run(struct draft *draft, const struct run *run, const struct row *row)
{
    const struct view *view = draft->view;
    const bool fixed = row->quality == QUALITY_FIXED;
    const struct number took =
        number_bounded(estimate_bare(as_run_ns(row)), disturbance_bound(view, row));
    const enum bound bound = view_bound(view, row);
    const struct number figure =
        bound ? number_bounded(row_cost(row), bound) : number_brief(row_cost(row));
    document_item(&draft->doc, "As run%s, %s took %s %s, against %s %s: %s.%s",
                  view->count > 1 ? text_of(" in %s", run->result->name) : "", names_row(&row->key),
                  took.text, view->unit, figure.text,
                  fixed   ? "in its fastest loop"
                  : bound ? "as its figure"
                          : "undisturbed",
                  fixed ? fixed_causes(run, row) : adaptive_causes(run, row),
                  view->count == 1 && row == run->entry ? beside_plain_loop(run, row) : "")
        ->mark = MARK_NOTICE;
}

/* Kernel entry, which is what other tools time; else the worst row, unless room is short. */
static const struct row *quoted_row(const struct view *view, const struct run *run)
{
    const struct row *entry = run->entry, *worst = NULL, *worst_entry = NULL;
    if (as_run_excess(entry) > 0)
        return entry;
    EACH_ROW (row, run->result) {
        worst = disturbance_worse(worst, row);
        if (row_has(row, TRAIT_MINIMAL))
            worst_entry = disturbance_worse(worst_entry, row);
    }
    return worst_entry ?: view->count == 1 ? worst : NULL;
}

void disturbance_find(struct draft *draft)
{
    size_t count = 0;
    EACH_RUN (run, draft->view) {
        const struct row *row = quoted_row(draft->view, run);
        if (row && count++ < MOST_FINDINGS)
            say_as_run(draft, run, row);
    }
    if (count > MOST_FINDINGS)
        document_item(&draft->doc, "Other results whose system calls took longer as run: %zu.",
                      count - MOST_FINDINGS);
}

void disturbance_find_stalls(struct draft *draft, const struct run *run)
{
    const struct view *view = draft->view;
    const struct row *row = contrast_stalling_row(run, view->floor);
    if (row)
        document_item(&draft->doc, "Rare stalls lift the mean of %s%s to %s %s, from a typical %s.",
                      names_row(&row->key),
                      view->count > 1 ? text_of(" in %s", run->result->name) : "",
                      number_bounded(row->figures.ns_mean, view_bound(view, row)).text, view->unit,
                      draft_cost_words(draft, row))
            ->mark = MARK_NOTICE;
}
