#include "results/summary/gate.h"

#include <gsl/gsl_statistics.h>
#include <stdlib.h>

#include "results/summary/stats.h"

/* A sibling costs the width witness 13% or more and the window witness up to 80%. */
static const double clock_tolerance = 0.01, width_tolerance = 0.03, window_tolerance = 0.05;
/* The lowest readings are flukes of a clock that moved; a floor is the middle of their cluster. */
static const double cluster_reach = 0.08;
enum { FLUKES = 16 };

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

/* Not a fixed quantile: a core may be free for a thousandth of the run, or for all of it. */
static double find_floor(const struct samples *samples, double (*reading)(const struct sample *))
{
    double *values = xcalloc(samples->count, sizeof *values);
    size_t count = 0, near = 0;
    for (size_t i = 0; i < samples->count; i++)
        if (clock_was_steady(samples->items[i]) && known(reading(samples->items[i])))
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

struct gate find_gate(const struct samples *samples, bool sibling_wanted)
{
    const double width_floor = find_floor(samples, width_cycles);
    return (struct gate){is_sharp(samples, width_floor) ? width_floor : NAN,
                         find_floor(samples, window_cycles), sibling_wanted};
}

bool is_undisturbed(const struct gate *gate, const struct sample *sample)
{
    return clock_was_steady(sample) &&
           (gate->sibling_wanted ||
            (width_cycles(sample) <= gate->width_floor * (1 + width_tolerance) &&
             window_cycles(sample) <= gate->window_floor * (1 + window_tolerance)));
}
