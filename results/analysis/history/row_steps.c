#include "results/analysis/history/row_steps.h"

#include "util/memory.h"

static struct row_step *add_step(struct row_steps *steps, const struct trends *trends,
                                 struct row_step step)
{
    step.row = trends->rows[step.index];
    step.base = step.new = NAN;
    step.change = step.percent = step.mean_percent = estimate_bare(NAN);
    struct row_step *added = APPEND(steps->items, steps->count);
    *added = step;
    return added;
}

static enum verdict change_of_availability(enum standing before, enum standing after)
{
    if (before <= STANDING_UNMEASURED)
        return after > STANDING_UNMEASURED ? VERDICT_NEW : VERDICT_SAME;
    return after == STANDING_ABSENT       ? VERDICT_MISSING
           : after == STANDING_UNMEASURED ? VERDICT_LOST
                                          : VERDICT_SAME;
}

/* Entry is set against the last night that observed it, so that no gap hides a fallback. */
static void add_standings_of(struct row_steps *steps, const struct trends *trends, size_t row)
{
    enum standing entry = STANDING_ABSENT;
    for (uint32_t night = 0, observed = 0; night < trends->night_count; night++) {
        const enum standing now = trends_standing(trends, night, row),
                            before = night ? trends_standing(trends, night - 1, row) : now;
        const bool observes = now == STANDING_KERNEL || now == STANDING_USER;
        struct row_step step = {.index = row,
                                .verdict = change_of_availability(before, now),
                                .night = night,
                                .last_before = night - 1,
                                .first_after = night,
                                .by_entry = observes && entry && now != entry,
                                .unmeasured = trends_at(trends, night, row)->seen.unmeasured};
        if (step.by_entry) {
            step.verdict = now == STANDING_KERNEL ? VERDICT_FALLBACK : VERDICT_FASTER;
            step.last_before = observed;
        }
        if (step.verdict != VERDICT_SAME)
            add_step(steps, trends, step);
        entry = observes ? now : entry;
        observed = observes ? night : observed;
    }
}

void row_steps_add_standings(struct row_steps *steps, const struct trends *trends)
{
    for (size_t row = 0; row < trends->row_count; row++)
        add_standings_of(steps, trends, row);
}

static void set_figures(struct row_step *step, const struct trends *trends,
                        const struct change *change, enum unit unit)
{
    const struct pooled *before = &trends_at(trends, step->last_before, step->index)->pooled;
    step->unit = unit;
    step->base = change->base;
    step->new = change->new;
    step->change = change->by;
    if (!side_is_near_zero(&step->row->key, before))
        step->percent = change_in_percent(change, change->by);
    if (step->by_mean)
        step->mean_percent = step->percent;
}

/* The latest step of the row's cost or entry after `night`, up to `until`; or NULL. */
static struct row_step *step_since(const struct row_steps *steps, size_t row, uint32_t night,
                                   uint32_t until)
{
    struct row_step *latest = NULL;
    for (size_t i = 0; i < steps->count; i++) {
        struct row_step *step = &steps->items[i];
        if (step->index == row && step->night > night && step->night <= until &&
            (step->by_entry || !isnan(step->base)) && (!latest || step->night > latest->night))
            latest = step;
    }
    return latest;
}

/* A barrier is where the entry changed, or the unit, or for a mean the typical cost's level. */
static void add_cost_at(struct row_steps *steps, const struct trends *trends, size_t row,
                        const struct levels *levels, size_t at, const struct rules *gate)
{
    const struct level_point *point = &levels->points[at], *before = point - 1;
    while (before->stray && !before->begins)
        before--;
    const struct level_rules rules = together_rules(gate, levels->statistic);
    const struct difference difference = level_difference(levels, at, &rules.sure);
    const struct change *change = &difference.of[TYPICAL];
    struct row_step *step =
        point->barrier ? step_since(steps, row, point[-1].night, point->night) : NULL;
    if (step && levels->statistic == MEAN) {
        if (!isnan(step->percent.value))
            step->mean_percent = change_in_percent(change, change->by);
        return;
    }
    if (!step && point->barrier && !level_is_step(levels, at, &rules))
        return;
    if (!step)
        step = add_step(
            steps, trends,
            (struct row_step){.index = row,
                              .verdict = change->by.value > 0 ? VERDICT_SLOWER : VERDICT_FASTER,
                              .night = point->since,
                              .last_before = before->night,
                              .first_after = point->night,
                              .by_mean = levels->statistic == MEAN});
    set_figures(step, trends, change, difference.unit);
}

void row_steps_add_costs(struct row_steps *steps, const struct trends *trends,
                         const struct row_levels *levels, const struct rules *gate)
{
    for (size_t row = 0; row < trends->row_count; row++)
        for (enum statistic statistic = 0; statistic < STATISTICS; statistic++)
            for (size_t at = 1; at < levels[row].of[statistic].count; at++)
                if (levels[row].of[statistic].points[at].begins)
                    add_cost_at(steps, trends, row, &levels[row].of[statistic], at, gate);
}

void row_steps_add_unconfirmed(struct row_steps *steps, const struct trends *trends,
                               struct row_step step, const struct difference *difference)
{
    if (step_since(steps, step.index, step.last_before, UINT32_MAX))
        return;
    step.verdict = VERDICT_SLOWER;
    step.first_after = step.night;
    step.by_mean = difference->by_mean;
    step.unconfirmed = true;
    set_figures(add_step(steps, trends, step), trends, difference_decisive(difference),
                difference->unit);
}

static int by_finding(const struct row_step *a, const struct row_step *b)
{
    return (a->night > b->night) - (a->night < b->night)
               ?: (int)a->verdict - (int)b->verdict ?: b->by_entry - a->by_entry;
}

static int in_order(const void *left, const void *right)
{
    const struct row_step *a = left, *b = right;
    const double first = fmax(fabs(a->percent.value), 0), second = fmax(fabs(b->percent.value), 0);
    return by_finding(a, b)
               ?: (first < second) - (first > second)
               ?: (a->index > b->index) - (a->index < b->index);
}

void row_steps_sort(struct row_steps *steps)
{
    if (steps->count)
        qsort(steps->items, steps->count, sizeof *steps->items, in_order);
}

const struct row_step *row_steps_finding_end(const struct row_steps *steps,
                                             const struct row_step *first)
{
    const struct row_step *end = first;
    while (end < steps->items + steps->count && !by_finding(first, end))
        end++;
    return end;
}
