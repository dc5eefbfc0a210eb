#include "results/stats/series.h"

#include "results/stats/added.h"
#include "results/stats/constants.h"
#include "results/stats/costs.h"
#include "util/memory.h"

static const struct visits *chosen_visits(const struct series *series)
{
    return series->quality == QUALITY_QUIET ? &series->quiet : &series->all;
}

/* A visit's length is planned from a cost that a sibling may have inflated. */
static bool is_long(const struct visit *visit)
{
    return visit->calls >= STALL_PERIOD ||
           visit->calls * visit->level[UNIT_NS] >= LONGEST_VISIT_NS / SIBLING_FACTOR;
}

static struct visits long_ones(const struct visits *among)
{
    struct visits chosen = {0};
    for (size_t i = 0; i < among->count; i++)
        if (is_long(among->items[i]))
            *APPEND(chosen.items, chosen.count) = among->items[i];
    return chosen;
}

/* Short visits miss a periodic stall, so their error must reach what all the long ones showed. */
static struct estimate excess_of_short_visits(const struct series *series,
                                              const struct visits *long_visits)
{
    const struct estimate seen = costs_excess(chosen_visits(series));
    double least = INFINITY;
    for (size_t i = 0; i < long_visits->count; i++)
        least = fmin(least, long_visits->items[i]->excess);
    return estimate_widened(seen, isfinite(least) ? fmax(least - seen.value, 0) / 2 : UNSEEN_STALL,
                            INFINITY);
}

/*
 * Stalls show beside a sibling too, so any long visit serves until there are enough undisturbed
 * ones. But a stall of fixed length is a smaller share of a call that the sibling slowed.
 */
static struct estimate estimate_excess(struct series *series, double gap_share)
{
    g_auto(auto_visits) all = long_ones(&series->all);
    g_auto(auto_visits) quiet = long_ones(&series->quiet);
    series->long_visits = all.count;
    if (all.count < FEWEST_WORKERS)
        return excess_of_short_visits(series, &all);
    if (quiet.count >= TIME_BLOCKS)
        return costs_excess(&quiet);
    const struct estimate seen = costs_excess(&all);
    const double slowed = costs_typical(&all, UNIT_NS, TIME_BLOCKS).value /
                          costs_typical(chosen_visits(series), UNIT_NS, TIME_BLOCKS).value;
    const double diluted = fmax(seen.value - gap_share, 0) * fmax(slowed - 1, 0);
    return estimate_widened(seen, diluted / DILUTION_ERRORS, INFINITY);
}

/*
 * Where the cost follows the host's thread, visits close in time are one draw. A burst of them, as
 * when one row is followed up, must not outweigh the rest of the run.
 */
static struct visits spaced_out(const struct series *series, const struct visits *among)
{
    const double span_us = among->items[among->count - 1]->start_us - among->items[0]->start_us;
    const double spacing_us =
        series->follows_host_thread ? span_us / MOST_SPACED_VISITS : -INFINITY;
    struct visits chosen = {0};
    double due_us = -INFINITY;
    for (size_t i = 0; i < among->count; i++) {
        if (among->items[i]->start_us < due_us)
            continue;
        *APPEND(chosen.items, chosen.count) = among->items[i];
        due_us = among->items[i]->start_us + spacing_us;
    }
    return chosen;
}

static struct estimate estimate_typical(const struct series *series, enum unit unit)
{
    const struct visits visits = series->counted;
    const double span_us = visits.items[visits.count - 1]->start_us - visits.items[0]->start_us;
    const double draws = 1 + fmax(span_us, 0) / HOST_THREAD_STAY_US;
    return costs_typical(&visits, unit, series->follows_host_thread ? draws : TIME_BLOCKS);
}

/* What one run cannot show of how runs differ, as a share of the cost. */
static double error_between_runs(const struct series *series, const struct background *background,
                                 enum unit unit)
{
    const double of_call = series->follows_host_thread              ? HOST_THREAD_ERROR
                           : series->figures->ns_all < TINY_CALL_NS ? TINY_CALL_ERROR
                                                                    : REPEAT_ERROR;
    const double of_level = fmax(of_call, series->state_error);
    if (unit != UNIT_NS || !background->witnessed)
        return of_level;
    return hypot(of_level, hypot(costs_clock_scatter(chosen_visits(series)),
                                 background->guest ? HOST_CLOCK_ERROR : 0));
}

/* No cost is negative, and a noisy one may be mostly a sibling's doing. */
static struct estimate with_lower_end(struct estimate cost, enum quality quality)
{
    if (quality == QUALITY_NOISY && cost.lo > cost.value / SIBLING_FACTOR)
        cost.lo = cost.value / SIBLING_FACTOR;
    cost.lo = cost.lo < 0 ? 0 : cost.lo;
    return cost;
}

static struct estimate raised_by(struct estimate cost, struct estimate share)
{
    const double usual = cost.value;
    cost.value *= 1 + (isnan(share.value) ? 0 : share.value);
    return estimate_widened(cost, usual * share.error, share.dof);
}

static void estimate_costs(struct series *series, const struct background *background,
                           enum unit unit)
{
    struct figures *figures = series->figures;
    const struct estimate seen = series->seen = estimate_typical(series, unit);
    const struct estimate typical =
        estimate_widened(seen, seen.value * error_between_runs(series, background, unit), INFINITY);
    series->minority = costs_minority(chosen_visits(series), unit, true);
    const struct estimate mean = raised_by(raised_by(typical, series->minority), series->excess);
    *(unit == UNIT_NS ? &figures->ns : &figures->cycles) = with_lower_end(typical, series->quality);
    *(unit == UNIT_NS ? &figures->ns_mean : &figures->cycles_mean) =
        with_lower_end(mean, series->quality);
    figures->dof = typical.dof;
}

/* A difference of two long times can come out below 0, which no cost is. */
static struct estimate not_below_zero(struct estimate cost, enum quality quality)
{
    return with_lower_end(estimate_of(fmax(cost.value, 0), cost.error, cost.dof), quality);
}

static struct estimate plus(struct estimate a, struct estimate b)
{
    a.value += isnan(b.value) ? 0 : b.value;
    return estimate_widened(a, b.error, b.dof);
}

static double units_per_ns(const struct series *series, enum unit unit)
{
    const struct visits *visits = chosen_visits(series);
    return costs_with_work(visits, unit) / costs_with_work(visits, UNIT_NS);
}

/* In ns: what the work may differ by with and without calls that do nothing to it. */
static double error_of_work(const struct series *series)
{
    return hypot(WORK_ERROR * costs_with_work(chosen_visits(series), UNIT_NS), WORK_ERROR_NS);
}

/*
 * As estimate_costs(), but by sums, since a cost near 0 has no shares. Both units follow from the
 * one that is `measured`, since two such estimates could stand in any ratio.
 */
static void estimate_amid_work(struct series *series, const struct background *background,
                               enum unit unit)
{
    const enum unit measured = background->has_cycles ? UNIT_CYCLES : UNIT_NS;
    const double scale = units_per_ns(series, unit) / units_per_ns(series, measured);
    const struct visits *visits = chosen_visits(series);
    const struct estimate seen = estimate_scaled(estimate_typical(series, measured), scale);
    const double assumed = hypot(seen.value * error_between_runs(series, background, unit),
                                 error_of_work(series) * units_per_ns(series, unit));
    const struct estimate typical = estimate_widened(seen, assumed, INFINITY);
    const struct estimate mean =
        plus(plus(typical, estimate_scaled(costs_minority(visits, measured, false), scale)),
             estimate_scaled(costs_excess(visits), costs_with_work(visits, unit)));
    struct figures *figures = series->figures;
    *(unit == UNIT_NS ? &figures->ns : &figures->cycles) = not_below_zero(typical, series->quality);
    *(unit == UNIT_NS ? &figures->ns_mean : &figures->cycles_mean) =
        not_below_zero(mean, series->quality);
    figures->dof = typical.dof;
    series->seen = seen;
}

static double calls_in(const struct visits *visits)
{
    double calls = 0;
    for (size_t i = 0; i < visits->count; i++)
        calls += visits->items[i]->calls;
    return calls;
}

/* Gaps and preemption strike few visits of any one row, so their shares are the whole group's. */
static void describe_disturbance(const struct series *series, const struct background *background)
{
    struct figures *figures = series->figures;
    figures->quiet_share = calls_in(&series->quiet) / calls_in(&series->all);
    figures->taken_share = background->taken_share;
    figures->gap_share = background->gap_share / (1 + background->gap_share);
}

static void describe_stalls(const struct series *series, const struct background *background)
{
    struct figures *figures = series->figures;
    const struct visit_time *time = &series->time;
    const struct estimate *excess = &series->excess;
    const double own_stalls = excess->value - fmax(fmin(excess->value, background->gap_share), 0);
    /* Brief visits lose their interrupts to the trimming, so all the excess may be the call's. */
    const double error = hypot(excess->error, (excess->value - own_stalls) / 2);
    figures->stall_pct = estimate_scaled(estimate_of(own_stalls, error, excess->dof), 100);
    const double ns_wall = time->usual_ns / time->calls *
                           (1 + fmax(own_stalls, 0) + background->gap_share) /
                           (1 - background->taken_share);
    figures->ns_wall = isfinite(ns_wall) ? ns_wall : NAN;
}

/* The scatter of single batches is the work's and not the call's, so only their median stays. */
static void keep_median_of_batches(struct figures *figures)
{
    figures->ns_min = figures->ns_p05 = figures->ns_p25 = figures->ns_p75 = figures->ns_p95 = NAN;
    figures->ns_all = fmax(figures->ns_all, 0);
}

void series_estimate(struct series *series, const struct background *background)
{
    struct figures *figures = series->figures;
    thinned_describe(&series->batches, figures);
    if (background->witnessed) {
        series->quality =
            costs_count_workers(&series->quiet) >= FEWEST_WORKERS ? QUALITY_QUIET : QUALITY_NOISY;
        describe_disturbance(series, background);
    }
    visits_free(&series->counted);
    series->counted = spaced_out(series, chosen_visits(series));
    figures->workers = (double)costs_count_workers(chosen_visits(series));
    if (series->amid_work)
        keep_median_of_batches(figures);
    else
        series->excess = estimate_excess(series, background->gap_share);
    for (enum unit unit = 0; unit <= (background->has_cycles ? UNIT_CYCLES : UNIT_NS); unit++)
        (series->amid_work ? estimate_amid_work : estimate_costs)(series, background, unit);
    if (background->witnessed && !series->amid_work)
        describe_stalls(series, background);
}

void series_estimate_fixed(struct series *series)
{
    struct figures *figures = series->figures;
    thinned_describe(&series->batches, figures);
    series->quality = QUALITY_FIXED;
    figures->ns.value = figures->ns_min;
    figures->ns_wall = figures->ns_mean.value = series->batches.sum / figures->batches;
    figures->quiet_share = fmin(series->time.calls / calls_in(&series->all), 1);
}

struct added series_paired(const struct series *series, const struct series *reference,
                           enum unit unit)
{
    const struct figures *own = series->figures, *base = reference->figures;
    const double ns = own->ns.value - base->ns.value;
    struct added added = {estimate_bare(ns), estimate_bare(NAN),
                          estimate_bare(100 * ns / base->ns.value), own->ns_all - base->ns_all};
    if (series->quality == QUALITY_FIXED)
        return added;
    /* If only one is noisy, both use all their visits; else the sibling's cost would be added. */
    const bool quiet = series->quality == QUALITY_QUIET && reference->quality == QUALITY_QUIET;
    g_auto(auto_visits) with = spaced_out(series, quiet ? &series->quiet : &series->all);
    g_auto(auto_visits) without =
        spaced_out(reference, quiet ? &reference->quiet : &reference->all);
    const struct estimate percent = costs_paired(&with, &without, unit, true);
    const double of_work_ns = series->amid_work ? hypot(error_of_work(series), FENCE_ERROR_NS) : 0;
    const double assumed = hypot(REPEAT_ERROR, of_work_ns / base->ns.value);
    added_set(&added, estimate_widened(percent, 100 * assumed, INFINITY), base);
    return added;
}

void series_free(struct series *series)
{
    g_free(series->visits);
    g_free(series->windows.items);
    values_free(&series->batches.kept);
    visits_free(&series->all);
    visits_free(&series->quiet);
    visits_free(&series->counted);
}
