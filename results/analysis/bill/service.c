#include "results/analysis/bill/service.h"

/* The percent of a core that one ns takes, once a second. */
static const double CORE_PCT = 100 / 1e9;

/* The system calls that the figure of a switch includes. */
static const double calls_within[BOUNDARIES] = {
    [BOUNDARY_SWITCH] = 2, [BOUNDARY_SOCKET_SWITCH] = 3};

static bool is_known(const struct bill_line *line, enum boundary at)
{
    return !isnan(line->at[at].cost.value);
}

/* A switch by sockets runs more code, and so comes nearer to what a service loses by one. */
enum boundary service_boundary(const struct bill_line *line, enum rate rate)
{
    static const enum boundary of_rate[RATES] = {BOUNDARY_CALL, BOUNDARY_SWITCH, BOUNDARY_FAULT,
                                                 BOUNDARY_VM_EXIT};
    if (rate == RATE_SWITCHES && is_known(line, BOUNDARY_SOCKET_SWITCH))
        return BOUNDARY_SOCKET_SWITCH;
    return is_known(line, of_rate[rate]) ? of_rate[rate] : BOUNDARIES;
}

/* The boundaries were measured in the same runs and may err together, so half-widths add. */
static struct estimate weighted_sum(const struct bill_line *line, const double weights[BOUNDARIES])
{
    double sum = 0, half_width = 0;
    for (enum boundary at = 0; at < BOUNDARIES; at++) {
        if (weights[at] == 0)
            continue;
        sum += weights[at] * line->at[at].cost.value;
        half_width += fabs(weights[at]) * estimate_half_width(line->at[at].cost);
    }
    return estimate_within(sum, sum - half_width, sum + half_width);
}

/*
 * A condition acts on the service's own code too: after IBPB, all that runs must be predicted anew.
 * So a switch is priced on the line through the two measured ones, at the service's CPU time
 * between switches. Longer work repeats its code, so the line ends as far beyond the socket switch
 * as that lies from the other.
 */
static double reach_of(const struct bill *bill, const struct bill_line *line,
                       const struct rates *rates)
{
    const double near = bill->lines->at[BOUNDARY_SWITCH].cost.value,
                 far = bill->lines->at[BOUNDARY_SOCKET_SWITCH].cost.value;
    const double between = 1e9 * rates->cpus / rates->per_s[RATE_SWITCHES];
    const bool known = line->kind == LINE_CONDITION && is_known(line, BOUNDARY_SWITCH) &&
                       is_known(line, BOUNDARY_SOCKET_SWITCH) && far > near && !isnan(between);
    return known ? CLAMP((between - near) / (far - near), 0, SERVICE_MOST_REACH) : NAN;
}

/* Adds the rate's weights to `all`. The system calls of a switch count under their own rate. */
static struct estimate price_rate(const struct bill_line *line, enum boundary at, double per_s,
                                  double all[BOUNDARIES])
{
    double own[BOUNDARIES] = {0};
    own[at] = CORE_PCT * per_s;
    if (at == BOUNDARY_SOCKET_SWITCH && !isnan(line->reach)) {
        own[BOUNDARY_SWITCH] = (1 - line->reach) * own[at];
        own[at] *= line->reach;
    }
    for (enum boundary each = 0; is_known(line, BOUNDARY_CALL) && each < BOUNDARIES; each++)
        own[BOUNDARY_CALL] -= calls_within[each] * own[each];
    for (enum boundary each = 0; each < BOUNDARIES; each++)
        all[each] += own[each];
    return weighted_sum(line, own);
}

/* Both put another cost in place of the minimal call's, for the calls that no switch includes. */
static void vary_calls(struct bill_line *line, double weight)
{
    const double rest =
        line->at[BOUNDARY_SERVICE].cost.value - weight * line->at[BOUNDARY_CALL].cost.value;
    if (weight <= 0)
        return;
    line->if_deep = rest + weight * line->at[BOUNDARY_DEEP_CALL].cost.value;
    line->if_amid_work = (struct cost_span){rest + weight * line->amid_work.least,
                                            rest + weight * line->amid_work.most};
}

static void price_line(const struct bill *bill, struct bill_line *line, const struct rates *rates)
{
    double weights[BOUNDARIES] = {0};
    bool priced = false;
    line->reach = reach_of(bill, line, rates);
    for (enum rate rate = 0; rate < RATES; rate++) {
        const enum boundary at = service_boundary(line, rate);
        if (!(rates->per_s[rate] > 0) || at == BOUNDARIES)
            continue;
        line->by_rate[rate] = price_rate(line, at, rates->per_s[rate], weights);
        priced = true;
    }
    if (!priced)
        return;
    struct charge *service = &line->at[BOUNDARY_SERVICE];
    bool any_clear = false;
    for (enum boundary at = 0; at < BOUNDARIES; at++) {
        const struct charge *charge = &line->at[at];
        any_clear |= weights[at] > 0 && charge->is_clear;
        service->too_high |=
            weights[at] > 0 ? charge->too_high : weights[at] < 0 && charge->too_low;
        service->too_low |= weights[at] > 0 ? charge->too_low : weights[at] < 0 && charge->too_high;
    }
    line_charge(bill, line, BOUNDARY_SERVICE, weighted_sum(line, weights));
    /* A rate cannot make a change of one that does not count. */
    service->is_clear &= any_clear;
    vary_calls(line, weights[BOUNDARY_CALL]);
}

void service_price(const struct bill *bill, const struct rates *rates)
{
    EACH_LINE (line, bill)
        price_line(bill, line, rates);
}
