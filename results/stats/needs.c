#include "results/stats/needs.h"

#include "results/stats/constants.h"

static struct estimate best_cost(const struct figures *figures)
{
    return isnan(figures->cycles.value) ? figures->ns : figures->cycles;
}

bool needs_precision_met(const struct figures *figures, double precision)
{
    return estimate_half_width(best_cost(figures)) <= precision * best_cost(figures).value;
}

/* More data shrinks only the error that the run sees, and not the one assumed between runs. */
static bool could_be_more_precise(const struct series *series, double precision)
{
    const struct estimate cost = best_cost(series->figures);
    const double seen = series->seen.error;
    const double assumed = sqrt(fmax(cost.error * cost.error - seen * seen, 0));
    const bool reachable = estimate_of(0, assumed, MOST_DOF).hi < precision * cost.value;
    return precision > 0 && !needs_precision_met(series->figures, precision) &&
           (reachable || !(seen < assumed));
}

/* A part of the mean must be sure of its side of the margin, so the nearer it is the surer. */
static bool is_settled(struct estimate share, double margin)
{
    return share.error <= fmax(fabs(share.value - margin), margin / 2) / ERRORS_IN_MARGIN;
}

static bool has_few_workers(const struct series *series, double margin)
{
    return series->figures->workers < WORKERS_IN_HAND * UNSEEN_WORKERS / margin;
}

/* While its workers are few, any row's interval is wide, and only the estimate says something. */
static bool is_suspect(const struct series *series, struct estimate share, double margin)
{
    return series->quality == QUALITY_QUIET && !is_settled(share, margin) &&
           (has_few_workers(series, margin) ? share.value : share.hi) > margin / 2;
}

/* With only the error that more visits can shrink. */
static struct estimate own_stalls(const struct series *series)
{
    return estimate_of(series->figures->stall_pct.value / 100, series->excess.error,
                       series->excess.dof);
}

static bool lacks_typical_cost(const struct series *series, double margin)
{
    return series->quality != QUALITY_QUIET || has_few_workers(series, margin) ||
           !(series->seen.error / series->seen.value <= margin / TYPICAL_ERRORS);
}

static bool lacks_workers(const struct series *series, double margin)
{
    return lacks_typical_cost(series, margin) || !is_settled(series->minority, margin);
}

/* Short visits miss a stall that comes every so many calls, but they meet one that is random. */
static bool lacks_long_visits(const struct series *series, double margin)
{
    const struct figures *figures = series->figures;
    const double in_all = series->time.stalled_ns / series->time.usual_ns - figures->gap_share;
    const size_t wanted = in_all > margin / 2 ? TIME_BLOCKS : LONG_VISITS;
    return series->long_visits < wanted || !is_settled(own_stalls(series), margin);
}

unsigned needs_of(const struct series *series, double precision)
{
    if (!series->ok)
        return 0;
    const double margin =
        fmax(DEFAULT_THRESHOLD_PCT / 100, DEFAULT_FLOOR_NS / series->figures->ns.value);
    const bool imprecise =
        series->figures->workers < FEWEST_WANTED || could_be_more_precise(series, precision);
    if (series->amid_work)
        return (lacks_typical_cost(series, margin) ? NEED_WORKERS : 0) |
               (imprecise ? NEED_PRECISION : 0);
    const bool suspect = is_suspect(series, series->minority, margin) ||
                         is_suspect(series, own_stalls(series), margin);
    return (suspect ? NEED_PROOF : 0) | (lacks_workers(series, margin) ? NEED_WORKERS : 0) |
           (lacks_long_visits(series, margin) ? NEED_LONG_VISITS : 0) |
           (imprecise ? NEED_PRECISION : 0);
}
