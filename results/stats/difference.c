#include "results/stats/difference.h"

#include <glib.h>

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

/* Why the side's figures are only upper bounds, or amid work only rough, if they are. */
static enum doubt find_inflation(const struct pooled *side, const struct pooled *other,
                                 const struct rules *rules)
{
    if (side->quality == QUALITY_NOISY)
        return DOUBT_NOISY;
    if (side->lost_cpu)
        return DOUBT_SHARED;
    /* Later revisions leave out the visits that met another task. */
    if (rules->asks_scheduler && side->revision == 1 && side->taken_share > SHARED_CPU)
        return DOUBT_SHARED;
    const bool higher = side->width_floor > other->width_floor * (1 + WIDTH_TOLERANCE) ||
                        side->window_floor > other->window_floor * (1 + 2 * WINDOW_TOLERANCE);
    return rules->same_cpu_model && higher && other->quality != QUALITY_NOISY ? DOUBT_FLOORS
                                                                              : DOUBT_NONE;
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
static struct change change_between(struct cost from, struct cost to, const struct rules *rules,
                                    double per_ns)
{
    const double from_variance = from.error * from.error, to_variance = to.error * to.error;
    const double dof = student_welch_dof(from_variance, from.dof, to_variance, to.dof);
    struct change change = {
        .base = from.value,
        .new = to.value,
        .by = estimate_of(to.value - from.value, sqrt(from_variance + to_variance), dof),
        .margin = fmax(rules->threshold * from.value, rules->floor_ns * per_ns),
        .accepted = fmax(rules->accepted_share * from.value, rules->accepted_ns * per_ns),
    };
    change_set_bounds(&change, rules->rows_judged);
    return change;
}

/* A count does not drift and has its own interval, so one pair in either order bounds it. */
static struct look look_of(const struct rules *rules, bool counted)
{
    if (!rules->paired)
        return (struct look){0};
    const uint32_t rows = (uint32_t)rules->rows_judged;
    return (struct look){rules->paired->differences.draws, rows,
                         counted ? 1 : look_fewest_pairs(rows),
                         !counted && rules->paired->one_order};
}

/*
 * One very dear boot widens NEW's interval, and must not excuse the others. So the change is no
 * less than that of NEW's cheapest draw, to which BASE's scatter applies.
 */
static double least_of_cheapest(const struct pooled *base, const struct pooled *new, enum unit unit,
                                enum statistic statistic, size_t rows_judged)
{
    const struct cost *from = &base->cost[unit][statistic], *to = &new->cost[unit][statistic];
    if (new->draws < 2 || base->across_boots != new->across_boots)
        return NAN;
    return to->lowest - from->value -
           student_critical(change_tail(rows_judged), from->dof) *
               hypot(from->error, from->scatter);
}

/* How much of a side's mean may be due to its having met more interruptions than the other. */
static double surplus_of_gaps(const struct pooled *side, const struct pooled *other, enum unit unit)
{
    const struct cost *costs = side->cost[unit];
    return fmax(fmin((side->gap_share - other->gap_share) * costs[TYPICAL].value,
                     costs[MEAN].value - costs[TYPICAL].value),
                0);
}

static void allow_for_gaps(struct change *mean, const struct pooled *base, const struct pooled *new,
                           enum unit unit)
{
    mean->least -= surplus_of_gaps(new, base, unit);
    mean->most += surplus_of_gaps(base, new, unit);
}

static void bound_mean(struct change *change, const struct difference *difference,
                       const struct pooled *base, const struct pooled *new,
                       const struct rules *rules)
{
    const enum unit unit = difference->unit;
    allow_for_gaps(change, base, new, unit);
    /* However unsure BASE's mean is, it is no less than its typical cost. */
    const struct change from_typical =
        change_between(cost_beside(base, new, unit, TYPICAL), cost_beside(new, base, unit, MEAN),
                       rules, difference->per_ns);
    change->most = fmin(change->most, fmax(from_typical.most, change->by.value));
    /* A run that recorded no workers did not go on until its mean was sure, so its estimate
     * decides. */
    if (isnan(new->workers))
        change->excused = change->most - change->by.value;
}

/*
 * The sides are pooled over the same pairs, so the estimate stands and only its error changes.
 * Other rows may widen it, but lend no degrees of freedom, since they can move together. Nothing
 * tightens these bounds: a second way to a verdict would spend error of its own.
 */
static void bound_by_pairs(struct change *change, const struct difference *difference,
                           enum statistic statistic, const struct rules *rules)
{
    const struct look look = difference->look;
    const struct cost *within = &rules->paired->differences.cost[difference->unit][statistic];
    if (difference->unit != UNIT_INSTRUCTIONS && !rules->outside_pairs && look.pairs > 1) {
        change->by = estimate_of(change->by.value, within->error, look.pairs - 1);
        /* Without the drift, BASE has its cost's part of that error. */
        change->base_error = within->error * change->base / (M_SQRT2 * within->value);
    }
    change_set_bounds_by(change, look_tails(look));
}

static struct change change_of(struct difference *difference, const struct pooled *base,
                               const struct pooled *new, enum statistic statistic,
                               const struct rules *rules)
{
    const enum unit unit = difference->unit;
    struct change change =
        change_between(cost_beside(base, new, unit, statistic),
                       cost_beside(new, base, unit, statistic), rules, difference->per_ns);
    change.base_error = base->cost[unit][statistic].error;
    if (rules->paired) {
        bound_by_pairs(&change, difference, statistic, rules);
        if (statistic == MEAN)
            allow_for_gaps(&change, base, new, unit);
        return change;
    }
    const double of_cheapest = least_of_cheapest(base, new, unit, statistic, rules->rows_judged);
    if (change.least <= change_limit(&change) && of_cheapest > change_limit(&change)) {
        change.least = of_cheapest;
        difference->by_cheapest = true;
    }
    if (statistic == MEAN && !isnan(change.by.error))
        bound_mean(&change, difference, base, new, rules);
    return change;
}

/* Noise only inflates, by up to a sibling's factor, so it loosens one bound for each side. */
static void allow_for_noise(struct change *change, enum doubt of_base, enum doubt of_new)
{
    change->least -= (of_new != DOUBT_NONE) * (1 - 1 / SIBLING_FACTOR) * change->new;
    change->most += (of_base != DOUBT_NONE) * (1 - 1 / SIBLING_FACTOR) * change->base;
}

/* Amid work it deflates too: a sibling that evicts the working set leaves a call less to evict. */
static void allow_for_deflation(struct change *change, enum doubt of_base, enum doubt of_new)
{
    change->least -= (of_base != DOUBT_NONE) * (SIBLING_FACTOR - 1) * change->base;
    change->most += (of_new != DOUBT_NONE) * (SIBLING_FACTOR - 1) * change->new;
}

/* A share of workers that pay double goes unseen when there are few. */
static void allow_for_unseen(struct difference *difference, double workers)
{
    const struct change *typical = &difference->of[TYPICAL];
    struct change *mean = &difference->of[MEAN];
    const double unseen = fmin(typical->by.value, 0) + typical->new *UNSEEN_WORKERS / workers;
    difference->few_workers = unseen > mean->most && mean->most <= change_limit(mean);
    mean->most = unseen > mean->most ? unseen : mean->most;
}

static bool differ_in_revision(const struct pooled *base, const struct pooled *new)
{
    return base->revision && new->revision && base->revision != new->revision &&
           base->quality != QUALITY_FIXED;
}

double difference_as_stored(double instructions)
{
    return round(instructions * 1e6) / 1e6;
}

/*
 * No interval can show a rise of at most 0. So without a margin, a count that varies passes unless
 * it surely rose. Against an exact BASE, NEW must vary within a run, and one run must reach down to
 * the limit: a rare event may then have missed BASE.
 */
static bool earns_leeway(const struct change *change, const struct pooled *new)
{
    const bool reaches_limit =
        new->cost[UNIT_INSTRUCTIONS][TYPICAL].lowest <= change->base + change_limit(change);
    return change->margin == 0 && (change->base_error > 0 || (reaches_limit && new->count_varies));
}

/* How far over the limit the upper bound of such a pass may lie. */
static double leeway_of(const struct difference *difference)
{
    return difference->has_leeway ? DEFAULT_THRESHOLD_PCT / 100 * difference->of[TYPICAL].base : 0;
}

/* Nothing disturbs a count, and no amount of time converts to one. */
static struct difference between_counts(const struct pooled *base, const struct pooled *new,
                                        const struct rules *rules)
{
    struct difference difference = {.unit = UNIT_INSTRUCTIONS,
                                    .per_ns = NAN,
                                    .across_boots = base->across_boots || new->across_boots,
                                    .look = look_of(rules, true)};
    for (enum statistic statistic = 0; statistic < STATISTICS; statistic++)
        difference.of[statistic] = change_of(&difference, base, new, statistic, rules);
    struct change *change = &difference.of[TYPICAL];
    change->accepted = difference_as_stored(fmax(change->accepted, rules->accepted_instructions));
    change->margin = difference_as_stored(change->margin);
    change->most = difference_as_stored(change->most);
    if (difference_is_exact(&difference)) {
        change->least = change->most = difference_as_stored(change->by.value);
        change->by = estimate_of(change->most, 0, INFINITY);
        difference.by_cheapest = false;
    }
    difference.has_leeway = earns_leeway(change, new);
    if (difference.has_leeway && change->most <= change_limit(change) + leeway_of(&difference))
        change->excused = change->most - change->least;
    difference_decide(&difference);
    return difference;
}

struct difference difference_between(const struct pooled *base, const struct pooled *new,
                                     const struct rules *rules)
{
    if (pool_is_counted(base) && pool_is_counted(new))
        return between_counts(base, new, rules);
    const bool in_cycles =
        rules->cycles_alike && has_sound_cycles(base, rules) && has_sound_cycles(new, rules);
    const enum doubt of_base = find_inflation(base, new, rules);
    const enum doubt of_new = find_inflation(new, base, rules);
    struct difference difference = {
        .unit = in_cycles ? UNIT_CYCLES : UNIT_NS,
        .per_ns = in_cycles ? pool_ghz(base) : 1,
        .across_boots = base->across_boots || new->across_boots,
        .base_disturbed = of_base != DOUBT_NONE,
        .new_disturbed = of_new && (!of_base || of_new == of_base),
        .unbounded = rules->amid_work && (of_base || of_new),
        .disturbance = of_base ?: of_new,
        .look = look_of(rules, false),
    };
    for (enum statistic statistic = 0; statistic < STATISTICS; statistic++) {
        struct change *change = &difference.of[statistic];
        *change = change_of(&difference, base, new, statistic, rules);
        allow_for_noise(change, of_base, of_new);
        if (rules->amid_work)
            allow_for_deflation(change, of_base, of_new);
        if (differ_in_revision(base, new))
            change->explained =
                fmax(REVISION_BIAS * change->base, REVISION_BIAS_NS * difference.per_ns);
    }
    allow_for_unseen(&difference, new->workers);
    difference_decide(&difference);
    return difference;
}

static enum verdict verdict_of(const struct difference *difference, enum statistic statistic)
{
    const struct change *change = &difference->of[statistic];
    if (difference->unbounded)
        return VERDICT_INCONCLUSIVE;
    if (change->least - change->explained > change_limit(change))
        return VERDICT_SLOWER;
    if (change_ceiling(change) > change_limit(change))
        return VERDICT_INCONCLUSIVE;
    if (change_ceiling(change) > change->margin)
        return VERDICT_ACCEPTED;
    return change->most + change->explained < -change->margin ? VERDICT_FASTER : VERDICT_SAME;
}

static enum doubt doubt_of(const struct difference *difference)
{
    const struct change *change = difference_decisive(difference);
    if (difference->verdict != VERDICT_INCONCLUSIVE)
        return DOUBT_NONE;
    if (isinf(change->most))
        return difference->look.pairs < difference->look.first ? DOUBT_PAIRS : DOUBT_ORDER;
    if (difference->disturbance != DOUBT_NONE)
        return difference->disturbance;
    if (difference->by_mean && difference->few_workers)
        return DOUBT_FEW;
    if (change->explained > 0 && change->by.value > change->margin &&
        change->by.value <= change->margin + change->explained)
        return DOUBT_REVISION;
    if (difference->by_mean)
        return change->by.value > change->margin ? DOUBT_STALL : DOUBT_MEAN;
    return difference->across_boots ? DOUBT_BOOTS : DOUBT_WIDE;
}

void difference_decide(struct difference *difference)
{
    const enum verdict typical = verdict_of(difference, TYPICAL);
    difference->verdict = MIN(typical, verdict_of(difference, MEAN));
    difference->by_mean = difference->verdict != typical;
    difference->doubt = doubt_of(difference);
}

bool difference_is_clear(const struct difference *difference)
{
    const enum verdict verdict = verdict_of(difference, TYPICAL);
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

bool difference_is_out_of_reach(const struct difference *difference)
{
    const struct change *change = &difference->of[TYPICAL];
    return difference->unit == UNIT_INSTRUCTIONS && difference->verdict == VERDICT_INCONCLUSIVE &&
           change->by.error > 0 && change_limit(change) + leeway_of(difference) == 0;
}

/* The bounds shrink with the square root of the data. */
static double effort_to_reach(const struct change *change, double half_width)
{
    return fmax(2, ceil(pow((change->most - change->least) / 2 / half_width, 2)));
}

/* 0 where it is too much. */
static double effort_for(const struct difference *difference, double distance)
{
    const struct change *change = difference_decisive(difference);
    if (difference_is_out_of_reach(difference))
        return 0;
    if (look_is_repeated(difference->look))
        return look_pairs_wanted(difference->look, change, distance, difference->has_leeway);
    const double effort = effort_to_reach(change, distance);
    return effort <= MOST_EFFORT ? effort : 0;
}

/*
 * The bounds must shrink until they clear the limit. Where they are wide, the estimate's nearness
 * to the limit is chance, so half a margin is the least to aim for.
 */
struct remedy difference_remedy(const struct difference *difference)
{
    const struct change *change = difference_decisive(difference);
    const double clearance = fabs(change->by.value - change_limit(change));
    const bool counted = difference->unit == UNIT_INSTRUCTIONS;
    const double most =
        counted ? change->one_sided
                : fmax(difference->of[TYPICAL].most, change_ceiling(&difference->of[MEAN]));
    const bool narrow = change->most - change->least <= change->margin;
    const double distance = narrow ? clearance : fmax(clearance, change->margin / 2);
    const double room = change_limit(change) + leeway_of(difference) - change->by.value;
    const double effort = effort_for(difference, fmax(distance, difference->has_leeway ? room : 0));
    if (effort > 0)
        return (struct remedy){.effort = effort};
    return (struct remedy){.threshold = counted || most <= MOST_MARGINS_ADVISED * change->margin
                                            ? ceil(1000 * most / change->base) / 10
                                            : 0};
}
