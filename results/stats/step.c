#include "results/stats/step.h"

#include <math.h>

#include "results/stats/constants.h"
#include "results/stats/grid.h"

/* Sorted. */
static struct values those_above(struct advances advances, double floor)
{
    struct values values = {0};
    for (size_t i = 0; i < advances.count; i++)
        if (advances.ns[i] > floor)
            values_add(&values, advances.ns[i]);
    values_sort(&values);
    return values;
}

static double count_within(struct advances advances, double least, double most)
{
    size_t count = 0;
    for (size_t i = 0; i < advances.count; i++)
        count += advances.ns[i] >= least && advances.ns[i] <= most;
    return (double)count;
}

/* NAN if there is none. */
static double least_above(struct advances advances, double floor)
{
    double least = NAN;
    for (size_t i = 0; i < advances.count; i++)
        least = advances.ns[i] > floor ? fmin(least, advances.ns[i]) : least;
    return least;
}

/* Each advance counts by its length, so that a burst of small ones does not decide. */
static double lower_quartile_in_time(const struct values *sorted)
{
    double total = 0;
    for (size_t i = 0; i < sorted->count; i++)
        total += sorted->items[i];
    size_t at = 0;
    for (double sum = sorted->items[0]; sum < total / 4;)
        sum += sorted->items[++at];
    return sorted->items[at];
}

/*
 * The quartile leaves out the odd part of a step, as when a clock is adjusted or a task is woken.
 * If lost ticks have made it a multiple of a smaller advance, that is the step.
 */
static double usual_step(const struct values *sorted)
{
    const double quartile = lower_quartile_in_time(sorted);
    for (size_t i = 0; sorted->items[i] < quartile; i++) {
        const double ratio = quartile / sorted->items[i], multiple = round(ratio);
        if (multiple > 1 && multiple <= MOST_LOST_TICKS && fabs(ratio - multiple) < WHOLE_MULTIPLE)
            return sorted->items[i];
    }
    return quartile;
}

static struct step bound_of(const struct step_evidence *evidence, bool is_dense)
{
    const double still = evidence->still_ns;
    const double least =
        fmin(least_above((struct advances){&evidence->least_polled_ns, 1}, still),
             fmin(least_above(evidence->in_a_row, still), least_above(evidence->apart, still)));
    if (!isnan(least))
        return (struct step){STEP_AT_MOST, .ns = is_dense ? fmin(least, FINEST_STEP_NS) : least};
    return evidence->polled_ns > 0 ? (struct step){STEP_AT_LEAST, .ns = evidence->polled_ns}
                                   : (struct step){STEP_UNKNOWN, .ns = NAN};
}

/* Edges show a step that outlasts many readings, and a grid one that outlasts few or none. */
static struct step find_step(const struct step_evidence *evidence)
{
    g_auto(auto_values) edges = those_above(evidence->edges, 0);
    if (edges.count)
        return (struct step){STEP_REPEATS, .ns = usual_step(&edges)};
    const bool repeats = count_within(evidence->in_a_row, 0, evidence->still_ns) >=
                         REPEATING_SHARE * (double)evidence->in_a_row.count;
    g_auto(auto_values) apart = those_above(evidence->apart, -evidence->still_ns);
    const struct grid_fit grid = grid_find(&apart);
    if (!isnan(grid.spacing))
        return (struct step){repeats ? STEP_REPEATS : STEP_GRID, .ns = grid.spacing};
    g_auto(auto_values) moves = those_above(evidence->in_a_row, evidence->still_ns);
    /* Unlike edges, these include the advances across interrupts. */
    if (repeats && moves.count >= FEWEST_STEPS_SEEN)
        return (struct step){STEP_REPEATS, .ns = moves.items[moves.count / 4]};
    return bound_of(evidence, grid.is_dense && !repeats);
}

/* The ns of a clock that runs far too fast or slow say nothing of what it resolves. */
static bool keeps_pace(const struct step_evidence *evidence, struct step step)
{
    const double moved = evidence->moved_ns, span = evidence->span_ns;
    return span == 0 || step.kind == STEP_AT_LEAST || step.backwards > 0 ||
           (PACE_FACTOR * (moved + step.ns) >= span && moved - step.ns <= PACE_FACTOR * span);
}

struct step step_of_clock(const struct step_evidence *evidence)
{
    const struct advances in_a_row = evidence->in_a_row;
    if (!in_a_row.count)
        return (struct step){STEP_UNKNOWN, NAN, NAN, NAN, NAN};
    struct step step = find_step(evidence);
    step.advance_ns = fmin(least_above(in_a_row, 0),
                           least_above((struct advances){&evidence->least_polled_ns, 1}, 0));
    step.equal_share = count_within(in_a_row, 0, 0) / (double)in_a_row.count;
    step.backwards = count_within(in_a_row, -INFINITY, -DBL_MIN) +
                     count_within(evidence->apart, -INFINITY, -DBL_MIN) +
                     evidence->further_backwards;
    if (!keeps_pace(evidence, step)) {
        step.kind = STEP_UNKNOWN;
        step.ns = NAN;
    }
    return step;
}
