#include "report/pages/bill/shares.h"

#include "report/names.h"
#include "report/number.h"
#include "report/pages/bill/words.h"
#include "results/analysis/bill/service.h"
#include "util/text.h"

static bool has_share(const struct bill_line *line)
{
    return !isnan(line->at[BOUNDARY_SERVICE].cost.value);
}

bool bill_has_shares(const struct bill *bill)
{
    return has_share(bill->lines);
}

const char *bill_rates_left_out(const struct view *view, const struct bill_line *line)
{
    g_auto(auto_strings) titles = {0};
    for (enum rate rate = 0; view->options->rates && rate < RATES; rate++)
        if (view->options->rates->per_s[rate] > 0 && isnan(line->by_rate[rate].value))
            strings_add(&titles, bill_rate_title(rate));
    return titles.count ? names_list(&titles, RATES) : "";
}

/* With the digits of the line's share, which it is a part or a variant of. */
static struct number like_share(const struct bill_line *line, double value)
{
    const double half_width = estimate_half_width(line->at[BOUNDARY_SERVICE].cost);
    const struct estimate estimate = estimate_within(value, value - half_width, value + half_width);
    return line->kind == LINE_WHOLE ? number_value(estimate) : number_signed(estimate);
}

static void add_line(struct draft *draft, struct table *table, const struct bill *bill,
                     const struct bill_line *line, bool parts)
{
    table_cell(table, "%s", bill_line_title(bill, line));
    bill_cost_cell(draft, table, bill, line, BOUNDARY_SERVICE);
    for (enum rate rate = 0; parts && rate < RATES; rate++)
        table_cell(table, "%s", names_or(like_share(line, line->by_rate[rate].value).text, "-"));
    table_cell(table, "%s", names_or(like_share(line, line->if_deep).text, "-"));
    if (isnan(line->if_amid_work.least))
        table_cell(table, "-");
    else
        table_cell(table, "%s to %s", like_share(line, line->if_amid_work.least).text,
                   like_share(line, line->if_amid_work.most).text);
}

static const char *reach_words(const struct rates *rates, const struct bill *bill)
{
    double reach = NAN;
    EACH_LINE (line, bill)
        reach = fmax(reach, line->reach);
    if (!isnan(reach))
        return text_of(" For a condition, the line through the two switches is followed %s the "
                       "service's %s between switches.",
                       reach < SERVICE_MOST_REACH ? "to" : "part of the way to",
                       number_duration(1e9 * rates->cpus / rates->per_s[RATE_SWITCHES]).text);
    if (!isnan(rates->cpus))
        return " cpus is not used: it applies to conditions, in a run with both kinds of switch.";
    EACH_LINE (line, bill)
        if (strcasestr(line->title, "ibpb") && line->at[BOUNDARY_SWITCH].is_clear)
            return text_of(" IBPB costs more where more code runs in between%s.",
                           line->kind == LINE_CONDITION ? ", which --rate cpus=N allows for" : "");
    return "";
}

static void add_notes(struct draft *draft, const struct bill *bill)
{
    bool deep = false, amid_work = false;
    EACH_LINE (line, bill) {
        deep |= !isnan(line->if_deep);
        amid_work |= !isnan(line->if_amid_work.least);
    }
    if (deep)
        document_note(&draft->doc,
                      "if deep: the share if the system calls are as deep as %s, and not minimal",
                      bill->rows[BOUNDARY_DEEP_CALL]->key.on[AXIS_CASE]);
    if (amid_work)
        document_note(&draft->doc, "amid work: its range over the working sets; - if none is sure, "
                                   "or joined with the condition");
    if (bill->lines->at[BOUNDARY_SERVICE].cost.value > 100 * draft->view->options->rates->cpus)
        document_item(&draft->doc,
                      "The crossings alone would take more than the CPUs that were given, so the "
                      "service's are cheaper than these, or a rate is wrong.")
            ->mark = MARK_NOTICE;
    const char *of_whole = bill_rates_left_out(draft->view, bill->lines);
    if (*of_whole)
        document_item(&draft->doc,
                      "These shares leave out the %s, which were not measured: run "
                      "--suite crossings times them.",
                      of_whole)
            ->mark = MARK_NOTICE;
    EACH_LINE (line, bill)
        if (has_share(line) && !g_str_equal(bill_rates_left_out(draft->view, line), of_whole))
            document_item(&draft->doc, "%s leaves out the %s, which a side did not measure.",
                          line->title, bill_rates_left_out(draft->view, line))
                ->mark = MARK_NOTICE;
    if (!isnan(bill->lines->by_rate[RATE_SWITCHES].value))
        document_item(&draft->doc,
                      "Each switch is priced as %s, less its system calls: as one to another "
                      "task on the same CPU.%s",
                      bill->rows[service_boundary(bill->lines, RATE_SWITCHES)]->key.on[AXIS_CASE],
                      reach_words(draft->view->options->rates, bill));
}

void bill_add_shares(struct draft *draft, const struct bill *bill)
{
    if (!bill_has_shares(bill))
        return;
    size_t parts = 0;
    for (enum rate rate = 0; rate < RATES; rate++)
        parts += !isnan(bill->lines->by_rate[rate].value);
    document_paragraph(&draft->doc, "For a service with %s, in percent of one core%s.",
                       bill_rates_words(draft->view->options->rates),
                       parts > 1 ? ": in all, and its part from each rate" : "");
    struct table *table = document_table(&draft->doc);
    table_column(table, ALIGN_LEFT, "item");
    table_column(table, ALIGN_NUMBER, "%s", bill_boundary_title(BOUNDARY_SERVICE));
    for (enum rate rate = 0; parts > 1 && rate < RATES; rate++)
        table_column(table, ALIGN_NUMBER, "%s", bill_rate_title(rate));
    TABLE_COLUMNS(table, ALIGN_NUMBER, "if deep", "amid work");
    EACH_LINE (line, bill)
        if (has_share(line))
            add_line(draft, table, bill, line, parts > 1);
    draft_end_table(draft, table);
    add_notes(draft, bill);
}
