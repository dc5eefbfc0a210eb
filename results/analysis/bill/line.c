#include "results/analysis/bill/line.h"

#include "results/stats/constants.h"
#include "util/memory.h"

struct bill_line *line_add(struct bill *bill, enum bill_kind kind, const char *name,
                           const char *title)
{
    const struct estimate unknown = estimate_bare(NAN);
    struct bill_line *line = APPEND(bill->lines, bill->count);
    *line = (struct bill_line){kind,
                               name,
                               title,
                               .amid_work = {NAN, NAN},
                               .reach = NAN,
                               .if_deep = NAN,
                               .if_amid_work = {NAN, NAN}};
    for (enum boundary at = 0; at < BILL_COLUMNS; at++)
        line->at[at] = (struct charge){unknown, unknown, .pct = unknown};
    for (enum rate rate = 0; rate < RATES; rate++)
        line->by_rate[rate] = unknown;
    return line;
}

struct bill_line *line_find(const struct bill *bill, enum bill_kind kind)
{
    EACH_LINE (line, bill)
        if (line->kind == kind)
            return line;
    return NULL;
}

enum bill_kind line_single_kind(const struct bill *bill)
{
    return line_find(bill, LINE_TOTAL) || line_find(bill, LINE_MITIGATION) ? LINE_MITIGATION
                                                                           : LINE_EXTRA;
}

bool line_has_figures(const struct bill_line *line)
{
    for (enum boundary at = 0; at < BOUNDARIES; at++)
        if (!isnan(line->at[at].cost.value))
            return true;
    return false;
}

/*
 * As for a condition, but a share of a core counts however small it is. Counts that repeat leave
 * no doubt. A bound counts where the truth lies further from zero.
 */
static bool is_clear(const struct charge *charge, enum boundary at)
{
    const double half_width = estimate_half_width(charge->cost);
    if (charge->cost.value > 0 ? charge->too_high : charge->too_low)
        return false;
    if (half_width == 0)
        return charge->cost.value != 0;
    if (isnan(half_width))
        return fabs(charge->pct.value) > UNLIKE_THRESHOLD_PCT;
    return (at == BOUNDARY_SERVICE || fabs(charge->pct.value) >= PRICE_THRESHOLD_PCT) &&
           fabs(charge->cost.value) > PAIRED_HALF_WIDTHS * half_width;
}

void line_charge(const struct bill *bill, struct bill_line *line, enum boundary at,
                 struct estimate cost)
{
    struct charge *charge = &line->at[at];
    charge->cost = cost;
    if (line->kind == LINE_WHOLE)
        return;
    const double whole = bill->lines->at[at].cost.value;
    charge->pct = estimate_scaled(cost, whole > 0 ? 100 / whole : NAN);
    charge->is_clear = is_clear(charge, at);
}

/* Amid much work the noise outgrows the call, and would by itself make a range. */
void line_take_amid_work(struct bill_line *line, struct estimate cost)
{
    const double hot = line->at[BOUNDARY_CALL].cost.value;
    if (!(PAIRED_HALF_WIDTHS * estimate_half_width(cost) <= fmax(fabs(cost.value), fabs(hot))))
        return;
    line->amid_work = (struct cost_span){fmin(fmin(line->amid_work.least, hot), cost.value),
                                         fmax(fmax(line->amid_work.most, hot), cost.value)};
}
