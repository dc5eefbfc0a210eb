#include "results/stats/gate.h"

#include <gsl/gsl_statistics.h>
#include <math.h>

#include "results/stats/constants.h"
#include "results/stats/values.h"

static bool clock_was_steady(const struct sample *sample)
{
    return !sample->preempted && fabs(sample->before.cycle_ns - sample->after.cycle_ns) <=
                                     CLOCK_TOLERANCE * sample_cycle_ns(sample);
}

static double width_cycles(const struct sample *sample)
{
    return fmax(sample->before.width_ns, sample->after.width_ns) / sample_cycle_ns(sample);
}

static double window_cycles(const struct sample *sample)
{
    return fmax(sample->before.window_ns, sample->after.window_ns) / sample_cycle_ns(sample);
}

static double branch_cycles(const struct sample *sample)
{
    return fmax(sample->before.branch_ns, sample->after.branch_ns) / sample_cycle_ns(sample);
}

/* The middle of the lowest cluster. A quantile would fail: the core's free share is unknown. */
static double find_floor(const struct samples *samples, double (*witness)(const struct sample *))
{
    g_auto(auto_values) all = {0}, cluster = {0};
    for (size_t i = 0; i < samples->count; i++)
        if (clock_was_steady(samples->items[i]))
            values_add(&all, witness(samples->items[i]));
    if (all.count <= FLOOR_OUTLIERS)
        return NAN;
    const double lowest = gsl_stats_select(all.items, 1, all.count, FLOOR_OUTLIERS);
    for (size_t i = 0; i < all.count; i++)
        if (all.items[i] <= lowest * (1 + FLOOR_CLUSTER))
            values_add(&cluster, all.items[i]);
    return values_median(&cluster);
}

/*
 * Whether more readings lie at the floor than just above it, as on a free core. If not, the floor
 * is only the low tail of the readings beside a sibling.
 */
static bool is_sharp(const struct samples *samples, double width_floor)
{
    size_t at = 0, above = 0;
    for (size_t i = 0; i < samples->count; i++) {
        if (!clock_was_steady(samples->items[i]))
            continue;
        const double excess = width_cycles(samples->items[i]) / width_floor - 1;
        at += excess <= WIDTH_TOLERANCE;
        above += excess > WIDTH_TOLERANCE && excess <= 3 * WIDTH_TOLERANCE;
    }
    return at > above;
}

bool gate_lost_prediction(const struct gate *gate, const struct sample *sample)
{
    return branch_cycles(sample) > UNPREDICTED_FACTOR * gate->branch_floor;
}

static bool had_core_alone(const struct gate *gate, const struct sample *sample, double slack)
{
    return width_cycles(sample) <= gate->width_floor * (1 + slack * WIDTH_TOLERANCE) &&
           window_cycles(sample) <= gate->window_floor * (1 + slack * WINDOW_TOLERANCE) &&
           !gate_lost_prediction(gate, sample);
}

/* A thread's batches are adjacent in the run, in the order of time. */
static bool neighbours_were_calm(const struct gate *gate, const struct sample *sample)
{
    const struct sample *other = sample - MIN(gate->calm_batches, sample - gate->first);
    for (; other < gate->end && other - sample <= gate->calm_batches; other++)
        if (other->process == sample->process && !had_core_alone(gate, other, CALM_SLACK))
            return false;
    return true;
}

bool gate_passes(const struct gate *gate, const struct sample *sample)
{
    return clock_was_steady(sample) &&
           (gate->sibling_wanted ||
            (had_core_alone(gate, sample, 1) && neighbours_were_calm(gate, sample)));
}

static double count_passing(const struct gate *gate, const struct samples *samples)
{
    size_t count = 0;
    for (size_t i = 0; i < samples->count; i++)
        count += gate_passes(gate, samples->items[i]);
    return (double)count;
}

void gate_calibrate(struct gate *gate, const struct samples *samples)
{
    const double width = find_floor(samples, width_cycles);
    /* A sibling that does the same thing throughout makes a sharp floor too, but a high one. */
    gate->width_floor = !(width > gate->free_width_limit) && is_sharp(samples, width) ? width : NAN;
    gate->window_floor = find_floor(samples, window_cycles);
    gate->branch_floor = find_floor(samples, branch_cycles);
    gate->calm_batches = 0;
    const double wanted = LEAST_CALM_SHARE * count_passing(gate, samples);
    gate->calm_batches = CALM_BATCHES;
    while (count_passing(gate, samples) < wanted)
        gate->calm_batches--;
}
