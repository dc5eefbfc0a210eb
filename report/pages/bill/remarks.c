#include "report/pages/bill/remarks.h"

#include "report/names.h"
#include "report/pages/bill/words.h"
#include "results/analysis/bill/within.h"
#include "results/stats/constants.h"
#include "util/text.h"

enum { MOST_NAMED = 8 };

static bool is_defaults(const struct bill *bill, const struct party *party)
{
    return party->results.results == bill->reference.results.results;
}

static void remark_on_mitigation(struct draft *draft, const struct bill *bill,
                                 const struct bill_line *line)
{
    const struct active *active = posture_find(&bill->setup->defaults->posture, line->name);
    if (!is_defaults(bill, &line->party[NEW]))
        document_item(&draft->doc, "%s: the boots with %s, less those with %s.", line->title,
                      line->party[NEW].name, line->party[BASE].name);
    const struct active *other =
        active && active->rule->overlaps
            ? posture_find(&bill->setup->defaults->posture, active->rule->overlaps)
            : NULL;
    if (other)
        document_item(&draft->doc,
                      "%s and %s share code, which stays while either is on. So each line has only "
                      "what that one adds to the other, and neither is free if its line is 0.",
                      line->title, other->title)
            ->mark = MARK_NOTICE;
    if (active && active->assumed && !line->at[BOUNDARY_CALL].is_clear)
        document_item(&draft->doc,
                      "%s: the results do not record whether it was on, so it may have been off "
                      "in both.",
                      line->title);
}

static void remark_on_line(struct draft *draft, const struct bill *bill,
                           const struct bill_line *line)
{
    if (line->kind == LINE_MITIGATION || line->kind == LINE_EXTRA)
        remark_on_mitigation(draft, bill, line);
    if (line->kind == LINE_UNATTRIBUTED)
        document_item(&draft->doc, "%s prices no single mitigation. Against the defaults, %s.",
                      line->name, bill_why_unattributed(line))
            ->mark = MARK_NOTICE;
    if (line->unmeasured)
        document_item(&draft->doc, "%s is %s: %s.", line->name,
                      status_names[line->unmeasured->status],
                      names_or(line->unmeasured->reason, "no reason was recorded"));
    else if (!line_has_figures(line))
        document_item(&draft->doc, "%s has no figure that compares at these boundaries.",
                      line->title);
    if (100 * fabs(line->clock_change) > DEFAULT_THRESHOLD_PCT)
        document_item(&draft->doc,
                      "%s: the clock speed differs by %+.0f%%. The figures are from cycles, and "
                      "leave that out.",
                      line->title, 100 * line->clock_change)
            ->mark = MARK_NOTICE;
    if (line->elsewhere)
        document_item(&draft->doc, "%s shows more in %s: %s.", line->title,
                      names_row(&line->elsewhere->key),
                      bill_cost_words(draft->view, bill, &line->there, "+"));
}

bool bill_rests_on_one_boot(const struct bill *bill)
{
    EACH_LINE (line, bill)
        if (line->boots == 1 && line->kind != LINE_WHOLE && bill->measure == MEASURE_TIME)
            return true;
    return false;
}

static void remark_on_gaps(struct draft *draft, const struct bill *bill)
{
    const bool has_total = line_find(bill, LINE_TOTAL);
    if (line_find(bill, LINE_REMAINDER))
        document_item(
            &draft->doc,
            "A mitigation's line is what switching off that alone saves. The remainder is "
            "what no single switch explains: costs that mitigations "
            "share or hide from each other%s.",
            names_around(", and those of ", names_short_list(&bill->unpriced, MOST_NAMED),
                         ", which no pair of boots prices"));
    else if (bill->unpriced.count)
        document_item(&draft->doc, "No pair of boots prices %s.",
                      names_short_list(&bill->unpriced, MOST_NAMED));
    if (bill->left_on.count)
        document_item(&draft->doc, "The total leaves out %s, which %s does not switch off.",
                      names_list(&bill->left_on, MOST_NAMED), bill->setup->all_off->name)
            ->mark = MARK_NOTICE;
    if (line_find(bill, LINE_EXTRA))
        document_item(&draft->doc, "An extra line is no part of the total: the defaults lack it or "
                                   "differ from both its boots, or it outlasts " ALL_OFF ".");
    if (!has_total)
        document_item(&draft->doc, "There is no total without a boot that has all mitigations off, "
                                   "and is otherwise as the defaults.");
    if (!has_total || bill->unpriced.count || bill->left_on.count)
        document_item(&draft->doc,
                      "'vdsobench plan' on these results says which boots are missing or failed.");
}

static void remark_on_defaults(struct draft *draft, const struct bill *bill)
{
    const struct setup *setup = bill->setup;
    const char *off = posture_already_off(&setup->defaults->posture);
    if (*off)
        document_item(
            &draft->doc,
            "Even the fullest of these boots has %s, so the bill lacks what that switches off.",
            off)
            ->mark = MARK_NOTICE;
    bool elsewhere = false;
    for (size_t i = 0; i < setup->count; i++)
        elsewhere |= within_has_conditions(setup->states[i].results);
    if (elsewhere && !line_find(bill, LINE_CONDITION))
        document_item(&draft->doc,
                      "Conditions stand in the bill only if they were measured with the defaults.");
}

static void remark_on_opting_in(struct draft *draft, const struct bill *bill)
{
    EACH_LINE (line, bill)
        if (line->kind != LINE_CONDITION && strstr(line->title, "opt-in"))
            document_item(&draft->doc,
                          "%s: that is the cost to a process that does not opt in. The "
                          "conditions ibpb and stibp price one that does.",
                          line->title);
}

void bill_add_remarks(struct draft *draft, const struct bill *bill)
{
    EACH_LINE (line, bill)
        remark_on_line(draft, bill, line);
    if (bill->setup->is_experiment) {
        remark_on_defaults(draft, bill);
        remark_on_opting_in(draft, bill);
        remark_on_gaps(draft, bill);
    }
    if (bill_rests_on_one_boot(bill))
        document_item(&draft->doc, "Where a side has one boot, boot-to-boot variation is "
                                   "unmeasured and the interval is too narrow.")
            ->mark = MARK_NOTICE;
    if (!bill->rows[BOUNDARY_FAULT] && !bill->rows[BOUNDARY_SWITCH])
        document_item(&draft->doc, "Some mitigations act only at a fault or a context switch, "
                                   "which run --suite crossings measures.");
}
