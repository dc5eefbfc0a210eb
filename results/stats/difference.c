#include "results/stats/difference.h"

#include "results/stats/constants.h"
#include "results/stats/student.h"

/* Where the mean is judged, it needs cycles too. */
static bool has_sound_cycles(const struct pooled *row, const struct rules *rules)
{
    const bool loses_mean =
        isnan(row->cost[UNIT_CYCLES][MEAN].value) && !isnan(row->cost[UNIT_NS][MEAN].value);
    return row->quality == QUALITY_QUIET && row->cost[UNIT_CYCLES][TYPICAL].value > 0 &&
           (rules->typical_only || !loses_mean);
}

static enum doubt find_disturbance(const struct pooled *base, const struct pooled *new,
                                   const struct rules *rules)
{
    if (base->quality == QUALITY_NOISY || new->quality == QUALITY_NOISY)
        return DOUBT_NOISY;
    if (rules->asks_scheduler && fmax(base->taken_share, new->taken_share) > SHARED_CPU)
        return DOUBT_SHARED;
    const bool apart =
        fabs(log(new->width_floor / base->width_floor)) > log1p(WIDTH_FLOORS_APART) ||
        fabs(log(new->window_floor / base->window_floor)) > log1p(WINDOW_FLOORS_APART);
    return rules->same_cpu_model && apart ? DOUBT_FLOORS : DOUBT_NONE;
}

/* A side with one boot takes the other side's scatter between boots as its error. */
static struct cost cost_beside(const struct pooled *row, const struct pooled *other, enum unit unit,
                               enum statistic statistic)
{
    struct cost cost = row->cost[unit][statistic];
    const struct cost *peer = &other->cost[unit][statistic];
    if (!row->across_boots && other->across_boots && peer->scatter > cost.error) {
        cost.error = peer->scatter;
        cost.dof = peer->dof;
    }
    return cost;
}

/* Welch's comparison. */
static struct change change_of(const struct difference *difference, const struct pooled *base,
                               const struct pooled *new, enum statistic statistic,
                               const struct rules *rules)
{
    const struct cost from = cost_beside(base, new, difference->unit, statistic);
    const struct cost to = cost_beside(new, base, difference->unit, statistic);
    const double from_variance = from.error * from.error, to_variance = to.error * to.error;
    const double dof = student_welch_dof(from_variance, from.dof, to_variance, to.dof);
    struct change change = {
        .base = from.value,
        .base_error = base->cost[difference->unit][statistic == STALLED ? MEAN : statistic].error,
        .new = to.value,
        .by = estimate_of(to.value - from.value, sqrt(from_variance + to_variance), dof),
        .margin = fmax(rules->threshold * from.value, rules->floor_ns * difference->per_ns),
        .accepted =
            fmax(rules->accepted_share * from.value, rules->accepted_ns * difference->per_ns),
    };
    change_set_bounds(&change, rules->rows_judged);
    if (difference->disturbance != DOUBT_NONE) {
        /* Either side may have been inflated, by any amount up to the sibling's factor. */
        change.least -= (1 - 1 / SIBLING_FACTOR) * to.value;
        change.most += (1 - 1 / SIBLING_FACTOR) * from.value;
    }
    return change;
}

/* `strictly` asks for more: two interrupts can lift the mean of a few quiet batches. */
static bool hints_at_stall(const struct change *mean, double limit, bool strictly)
{
    const double rise = mean->by.value, error = mean->by.error;
    if (strictly)
        return rise > limit && rise > STALL_ERRORS_OF_TWO * error;
    return rise > limit && (rise > STALL_ERRORS * error || rise > limit + STALL_SHARE * mean->base);
}

static double errors_past_margin(const struct change *change)
{
    return (change->by.value - change->margin) / change->by.error;
}

static enum statistic surer_mean(const struct change *mean, const struct change *stalled)
{
    const bool by_mean = hints_at_stall(mean, mean->margin, !isnan(stalled->by.error));
    if (by_mean != hints_at_stall(stalled, stalled->margin, false))
        return by_mean ? MEAN : STALLED;
    return errors_past_margin(stalled) > fmax(errors_past_margin(mean), 0) ? STALLED : MEAN;
}

struct difference difference_between(const struct pooled *base, const struct pooled *new,
                                     const struct rules *rules)
{
    const bool in_cycles =
        rules->cycles_alike && has_sound_cycles(base, rules) && has_sound_cycles(new, rules);
    struct difference difference = {
        .unit = in_cycles ? UNIT_CYCLES : UNIT_NS,
        .per_ns = in_cycles ? pool_ghz(base) : 1,
        .across_boots = base->across_boots || new->across_boots,
        .disturbance = find_disturbance(base, new, rules),
    };
    struct change changes[STATISTICS];
    for (enum statistic statistic = 0; statistic < STATISTICS; statistic++)
        changes[statistic] = change_of(&difference, base, new, statistic, rules);
    difference.has_two_means = !isnan(changes[STALLED].by.error);
    difference.mean_used = surer_mean(&changes[MEAN], &changes[STALLED]);
    difference.of[TYPICAL] = changes[TYPICAL];
    difference.of[MEAN] = changes[difference.mean_used];
    difference_decide(&difference);
    return difference;
}

/* `mean` is NULL to judge the typical cost alone. */
static enum verdict verdict_of(const struct change *typical, const struct change *mean,
                               bool strictly)
{
    if (typical->least > change_limit(typical) || (mean && mean->least > change_limit(mean)))
        return VERDICT_SLOWER;
    if (typical->most > change_limit(typical) ||
        (mean && hints_at_stall(mean, change_limit(mean), strictly)))
        return VERDICT_INCONCLUSIVE;
    if (typical->most > typical->margin || (mean && hints_at_stall(mean, mean->margin, strictly)))
        return VERDICT_ACCEPTED;
    if (typical->most < -typical->margin || (mean && mean->most < -mean->margin))
        return VERDICT_FASTER;
    return typical->least >= -typical->margin ? VERDICT_SAME : VERDICT_INCONCLUSIVE;
}

void difference_decide(struct difference *difference)
{
    const struct change *typical = &difference->of[TYPICAL];
    const bool strictly = difference->has_two_means && difference->mean_used == MEAN;
    difference->verdict = verdict_of(typical, &difference->of[MEAN], strictly);
    difference->by_mean = difference->verdict != verdict_of(typical, NULL, false);
    if (difference->verdict != VERDICT_INCONCLUSIVE)
        difference->doubt = DOUBT_NONE;
    else if (difference->disturbance != DOUBT_NONE)
        difference->doubt = difference->disturbance;
    else if (difference->by_mean)
        difference->doubt = DOUBT_STALL;
    else
        difference->doubt = difference->across_boots ? DOUBT_BOOTS : DOUBT_WIDE;
}

bool difference_is_clear(const struct difference *difference)
{
    const enum verdict verdict = verdict_of(&difference->of[TYPICAL], NULL, false);
    return verdict == VERDICT_SLOWER || verdict == VERDICT_FASTER;
}

bool difference_added_is_clear(const struct added *added, double floor_ns)
{
    const double size = fabs(added->pct.value);
    if (!estimate_has_interval(added->pct))
        return size > UNLIKE_THRESHOLD_PCT;
    /* Tiny calls move between levels that their errors do not fully cover. */
    const double widths = fabs(added->ns.value) >= floor_ns ? PAIRED_HALF_WIDTHS : TINY_HALF_WIDTHS;
    return size >= PRICE_THRESHOLD_PCT && size > widths * estimate_half_width(added->pct);
}

const struct change *difference_decisive(const struct difference *difference)
{
    return &difference->of[difference->by_mean ? MEAN : TYPICAL];
}

struct remedy difference_remedy(const struct difference *difference)
{
    const struct change *change = difference_decisive(difference);
    const double value = change->by.value;
    const double clearance = fmin(fabs(value - change_limit(change)), fabs(value + change->margin));
    /* The bounds shrink with the square root of the data. */
    const double effort = pow((change->most - change->least) / 2 / clearance, 2);
    const double extent = fmax(fabs(change->least), fabs(change->most));
    return (struct remedy){fmax(2, ceil(effort)), ceil(1000 * extent / change->base) / 10};
}
