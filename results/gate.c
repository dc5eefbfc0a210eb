#include "results/gate.h"

#include <stdlib.h>

#include "results/stats.h"

static const double clock_tolerance = 0.01, width_tolerance = 0.02;

static bool clock_was_steady(const struct sample *sample)
{
    return !sample->preempted && fabs(sample->before.cycle_ns - sample->after.cycle_ns) <=
                                     clock_tolerance * cycle_ns(sample);
}

struct gate find_gate(const struct samples *samples, bool sibling_wanted)
{
    double *widths = xcalloc(samples->count, sizeof *widths);
    size_t count = 0;
    for (size_t i = 0; i < samples->count; i++)
        if (clock_was_steady(samples->items[i]))
            widths[count++] = samples->items[i]->after.width_ns / cycle_ns(samples->items[i]);
    const struct gate gate = {quantile(widths, count, 0.02), NAN, sibling_wanted};
    free(widths);
    return gate;
}

bool is_undisturbed(const struct gate *gate, const struct sample *sample)
{
    const double widest = gate->width_floor * (1 + width_tolerance) * cycle_ns(sample);
    return clock_was_steady(sample) &&
           (gate->sibling_wanted ||
            (sample->before.width_ns <= widest && sample->after.width_ns <= widest));
}
