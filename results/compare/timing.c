#include "results/compare/timing.h"

#include "results/compare/student.h"
#include "results/stats/constants.h"
#include "util/text.h"

/* The chance that any row's interval misses the truth, shared out among the rows (Bonferroni). */
#define FAMILY_ERROR 0.05
/* Floors further apart than this mean that one run never had its core to itself. */
#define WIDTH_TOLERANCE 0.03
#define WINDOW_TOLERANCE 0.10
/* A run that lost this share of its time had another task on its CPU. */
#define SHARED_CPU 0.1
/* A mean that rose past the margin is a sign of a stall if it rose by this many standard errors, */
#define STALL_ERRORS 2.5
/* or, however uncertain, by this share of the base more than the margin. */
#define STALL_SHARE 0.05
/* Two interrupts can lift the mean of a few quiet batches that far, so beside STALLED it needs: */
#define SECOND_OPINION_ERRORS 3.5
/* Asking for more than this many times the data is no advice. */
#define MOST_EFFORT 25.0

double row_tail(size_t rows_judged)
{
    return FAMILY_ERROR / 2 / (double)rows_judged;
}

static bool has_sound_cycles(const struct pooled_row *row)
{
    return row->quality == QUALITY_QUIET && row->cost[IN_CYCLES][TYPICAL].value > 0;
}

/* A mean in ns alone must not go unjudged. */
static bool has_mean_in_cycles(const struct pooled_row *row)
{
    return !isnan(row->cost[IN_CYCLES][MEAN].value) || isnan(row->cost[IN_NS][MEAN].value);
}

static enum doubt find_distrust(const struct pooled_row *base, const struct pooled_row *new,
                                const struct timing_rules *rules)
{
    if (base->quality == QUALITY_NOISY || new->quality == QUALITY_NOISY)
        return DOUBT_NOISY;
    if (rules->asks_scheduler && fmax(base->taken_share, new->taken_share) > SHARED_CPU)
        return DOUBT_SHARED;
    const bool apart = fabs(log(new->width_floor / base->width_floor)) > log1p(WIDTH_TOLERANCE) ||
                       fabs(log(new->window_floor / base->window_floor)) > log1p(WINDOW_TOLERANCE);
    return rules->same_cpu_model && apart ? DOUBT_FLOORS : DOUBT_NONE;
}

/* A lone boot is as uncertain as the other side's boots show a boot to be. */
static struct measure measure_beside(const struct pooled_row *row, const struct pooled_row *other,
                                     enum cost_unit unit, enum statistic statistic)
{
    struct measure measure = row->cost[unit][statistic];
    const struct measure *peer = &other->cost[unit][statistic];
    if (!row->across_boots && other->across_boots && peer->scatter > measure.error) {
        measure.error = peer->scatter;
        measure.dof = peer->dof;
    }
    return measure;
}

/*
 * Any one row can raise an alarm, so an interval is widened for the number of rows. A pass needs
 * every row at once, which makes it no likelier with more rows: there the plain interval is enough.
 */
static double reach_of(double change, double margin, double error, double dof, size_t rows)
{
    const double plain = critical_t(row_tail(1), dof) * error;
    return fabs(change) + plain <= margin ? plain : critical_t(row_tail(rows), dof) * error;
}

static struct change estimate_change(struct measure base, struct measure new,
                                     const struct timing_rules *rules, double per_ns, bool distrust)
{
    const double base_variance = base.error * base.error, new_variance = new.error *new.error;
    const double error = sqrt(base_variance + new_variance);
    const double dof = welch_dof(base_variance, base.dof, new_variance, new.dof);
    /* Either side may have been inflated, and by any amount up to the sibling's factor. */
    const double inflated = distrust ? 1 - 1 / SIBLING_FACTOR : 0;
    const double value = new.value - base.value;
    const double margin = fmax(rules->threshold * base.value, rules->floor_ns * per_ns);
    const double reach =
        !isnan(error) ? reach_of(value, margin, error, dof, rules->rows_judged) : 0;
    return (struct change){
        .base = base.value,
        .new = new.value,
        .difference = {value, value - reach - inflated * new.value,
                       value + reach + inflated *base.value},
        .error = error,
        .margin = margin,
        .accepted = fmax(rules->accepted_share * base.value, rules->accepted_ns * per_ns),
    };
}

static double limit_of(const struct change *change)
{
    return fmax(change->margin, change->accepted);
}

static bool hints_at_stall(const struct change *mean, double limit)
{
    const double rise = mean->difference.value;
    if (mean->second_opinion)
        return rise > limit && rise > SECOND_OPINION_ERRORS * mean->error;
    return rise > limit &&
           (rise > STALL_ERRORS * mean->error || rise > limit + STALL_SHARE * mean->base);
}

/* How far past the margin the change is, in standard errors. */
static double sureness(const struct change *change)
{
    return (change->difference.value - change->margin) / change->error;
}

static enum statistic telling_mean(const struct change *mean, const struct change *stalled)
{
    const bool by_mean = hints_at_stall(mean, mean->margin);
    if (by_mean != hints_at_stall(stalled, stalled->margin))
        return by_mean ? MEAN : STALLED;
    return sureness(stalled) > fmax(sureness(mean), 0) ? STALLED : MEAN;
}

struct timing judge_timing(const struct pooled_row *base, const struct pooled_row *new,
                           const struct timing_rules *rules)
{
    const bool in_cycles = rules->cycles_alike && has_sound_cycles(base) && has_sound_cycles(new) &&
                           has_mean_in_cycles(base) && has_mean_in_cycles(new);
    struct timing timing = {.unit = in_cycles ? IN_CYCLES : IN_NS,
                            .distrust = find_distrust(base, new, rules),
                            .across_boots = base->across_boots || new->across_boots};
    const double per_ns =
        in_cycles ? base->cost[IN_CYCLES][TYPICAL].value / base->cost[IN_NS][TYPICAL].value : 1;
    for (enum statistic statistic = 0; statistic < STATISTICS; statistic++)
        timing.of[statistic] = estimate_change(measure_beside(base, new, timing.unit, statistic),
                                               measure_beside(new, base, timing.unit, statistic),
                                               rules, per_ns, timing.distrust != DOUBT_NONE);
    timing.of[MEAN].second_opinion = !isnan(timing.of[STALLED].error);
    timing.mean_used = telling_mean(&timing.of[MEAN], &timing.of[STALLED]);
    timing.of[MEAN] = timing.of[timing.mean_used];
    decide_timing(&timing);
    return timing;
}

static enum verdict verdict_of(const struct change *typical, const struct change *mean)
{
    if (typical->difference.lo > limit_of(typical) || mean->difference.lo > limit_of(mean))
        return VERDICT_SLOWER;
    if (typical->difference.hi > limit_of(typical) || hints_at_stall(mean, limit_of(mean)))
        return VERDICT_INCONCLUSIVE;
    if (typical->difference.hi > typical->margin || hints_at_stall(mean, mean->margin))
        return VERDICT_ACCEPTED;
    if (typical->difference.hi < -typical->margin || mean->difference.hi < -mean->margin)
        return VERDICT_FASTER;
    return typical->difference.lo >= -typical->margin ? VERDICT_SAME : VERDICT_INCONCLUSIVE;
}

void decide_timing(struct timing *timing)
{
    static const struct change no_mean = {NAN, NAN, {NAN, NAN, NAN}, NAN, NAN, NAN, false};
    const struct change *typical = &timing->of[TYPICAL];
    timing->verdict = verdict_of(typical, &timing->of[MEAN]);
    timing->by_mean = timing->verdict != verdict_of(typical, &no_mean);
    if (timing->verdict != VERDICT_INCONCLUSIVE)
        timing->doubt = DOUBT_NONE;
    else if (timing->distrust != DOUBT_NONE)
        timing->doubt = timing->distrust;
    else if (timing->by_mean)
        timing->doubt = DOUBT_STALL;
    else
        timing->doubt = timing->across_boots ? DOUBT_BOOTS : DOUBT_WIDE;
}

struct remedy timing_remedy(const struct timing *timing)
{
    const struct change *change = &timing->of[timing->by_mean ? MEAN : TYPICAL];
    const struct estimate *difference = &change->difference;
    const double clearance =
        fmin(fabs(difference->value - limit_of(change)), fabs(difference->value + change->margin));
    /* An interval shrinks with the square root of the data. */
    const double effort = pow((difference->hi - difference->lo) / 2 / clearance, 2);
    const double extent = fmax(fabs(difference->lo), fabs(difference->hi));
    return (struct remedy){fmax(2, ceil(effort)), ceil(1000 * extent / change->base) / 10};
}

char *remedy_text(enum doubt doubt, struct remedy remedy)
{
    static const char *const causes[DOUBT_COUNT] = {
        [DOUBT_NONE] = "",
        [DOUBT_NOISY] = "a run was noisy; measure again on a quieter core, or with a longer --time",
        [DOUBT_FLOORS] = "one run never had its core to itself; measure again on a quieter core",
        [DOUBT_SHARED] = "another task on the CPU makes this clock dearer; measure on an idle one",
        [DOUBT_STALL] = "the mean rose, as it does when rare calls stall",
        [DOUBT_WIDE] = "the interval reaches across the margin",
        [DOUBT_BOOTS] = "boots differ, so the interval reaches across the margin",
    };
    char *text = g_strdup(causes[doubt]);
    if (doubt < DOUBT_STALL)
        return text;
    const char *more = doubt == DOUBT_BOOTS ? "as many boots" : "the --time";
    if (remedy.effort <= MOST_EFFORT)
        text_append(&text, "; about %.0f times %s should settle it", remedy.effort, more);
    else
        text_append(&text, "; it would take over %.0f times %s to settle", MOST_EFFORT, more);
    if (doubt != DOUBT_STALL && isfinite(remedy.threshold))
        text_append(&text, ", and --threshold %g would call it same", remedy.threshold);
    return text;
}
