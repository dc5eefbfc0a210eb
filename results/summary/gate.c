#include "results/summary/gate.h"

#include <gsl/gsl_statistics.h>
#include <stdlib.h>

#include "results/meta.h"
#include "results/summary/stats.h"

/* A sibling costs the width witness 13% or more and the window witness up to 80%. */
static const double clock_tolerance = 0.01, width_tolerance = 0.03, window_tolerance = 0.05;
/* A sibling doubles the branch witness at most; without prediction it takes six times as long. */
static const double unpredicted_factor = 3;
/* The lowest readings are flukes of a clock that moved; a floor is the middle of their cluster. */
static const double cluster_reach = 0.08;
enum { FLUKES = 16 };
/* A sibling that wakes now and then can fit between two witnesses, but seldom misses eight. */
enum { MOST_CALM_BATCHES = 3, NEIGHBOUR_SLACK = 2 };
/* Where the core is free only in flashes, fewer neighbours are asked, to keep this share. */
static const double least_calm_share = 0.25;

static bool clock_was_steady(const struct sample *sample)
{
    return !sample->preempted && fabs(sample->before.cycle_ns - sample->after.cycle_ns) <=
                                     clock_tolerance * cycle_ns(sample);
}

static double width_cycles(const struct sample *sample)
{
    return fmax(sample->before.width_ns, sample->after.width_ns) / cycle_ns(sample);
}

static double window_cycles(const struct sample *sample)
{
    return fmax(sample->before.window_ns, sample->after.window_ns) / cycle_ns(sample);
}

static double branch_cycles(const struct sample *sample)
{
    return fmax(sample->before.branch_ns, sample->after.branch_ns) / cycle_ns(sample);
}

/* Not a fixed quantile: a core may be free for a thousandth of the run, or for all of it. */
static double find_floor(const struct samples *samples, double (*reading)(const struct sample *))
{
    double *values = g_malloc0_n(samples->count, sizeof *values);
    size_t count = 0, near = 0;
    for (size_t i = 0; i < samples->count; i++)
        if (clock_was_steady(samples->items[i]) && !isnan(reading(samples->items[i])))
            values[count++] = reading(samples->items[i]);
    const double lowest = count > FLUKES ? gsl_stats_select(values, 1, count, FLUKES) : NAN;
    for (size_t i = 0; i < count; i++) {
        if (values[i] <= lowest * (1 + cluster_reach))
            values[near++] = values[i];
    }
    const double floor = median(values, near);
    free(values);
    return floor;
}

/*
 * A free core reads the same every time. Where readings only grow denser above the lowest ones,
 * those are the thin end of a sibling's spread, and the core was never free.
 */
static bool is_sharp(const struct samples *samples, double width_floor)
{
    size_t at = 0, above = 0;
    for (size_t i = 0; i < samples->count; i++) {
        if (!clock_was_steady(samples->items[i]))
            continue;
        const double excess = width_cycles(samples->items[i]) / width_floor - 1;
        at += excess <= width_tolerance;
        above += excess > width_tolerance && excess <= 3 * width_tolerance;
    }
    return at > above;
}

bool lost_prediction(const struct gate *gate, const struct sample *sample)
{
    return branch_cycles(sample) > unpredicted_factor * gate->branch_floor;
}

static bool had_core_alone(const struct gate *gate, const struct sample *sample, double slack)
{
    return width_cycles(sample) <= gate->width_floor * (1 + slack * width_tolerance) &&
           window_cycles(sample) <= gate->window_floor * (1 + slack * window_tolerance) &&
           !lost_prediction(gate, sample);
}

/* A thread's batches are neighbours in the result, in the order of time. */
static bool neighbours_were_calm(const struct gate *gate, const struct sample *sample)
{
    const ptrdiff_t at = sample - gate->result->samples;
    for (ptrdiff_t i = at - gate->calm_batches; i <= at + gate->calm_batches; i++) {
        if (i < 0 || (size_t)i >= gate->result->sample_count)
            continue;
        const struct sample *other = &gate->result->samples[i];
        if (other->process == sample->process && !had_core_alone(gate, other, NEIGHBOUR_SLACK))
            return false;
    }
    return true;
}

bool is_undisturbed(const struct gate *gate, const struct sample *sample)
{
    return clock_was_steady(sample) &&
           (gate->sibling_wanted ||
            (had_core_alone(gate, sample, 1) && neighbours_were_calm(gate, sample)));
}

static double count_undisturbed(const struct gate *gate, const struct samples *samples)
{
    size_t count = 0;
    for (size_t i = 0; i < samples->count; i++)
        count += is_undisturbed(gate, samples->items[i]);
    return (double)count;
}

struct gate find_gate(const struct result *result, const struct samples *samples,
                      bool sibling_wanted)
{
    const double width_floor = find_floor(samples, width_cycles);
    /* A sibling that does the same thing throughout makes a sharp floor too. */
    const bool too_high = width_floor > meta_number(result, "cycles.free_width_limit");
    struct gate gate = {!too_high && is_sharp(samples, width_floor) ? width_floor : NAN,
                        find_floor(samples, window_cycles),
                        find_floor(samples, branch_cycles),
                        sibling_wanted,
                        0,
                        result};
    const double wanted = least_calm_share * count_undisturbed(&gate, samples);
    gate.calm_batches = MOST_CALM_BATCHES;
    while (count_undisturbed(&gate, samples) < wanted)
        gate.calm_batches--;
    return gate;
}
