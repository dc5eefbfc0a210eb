/* Tells undisturbed batches from the rest by their witnesses, never by their own time. */
#pragma once

#include <stdbool.h>

#include "results/stats/sample.h"

struct gate {
    /* The caller sets these. */
    const struct sample *first, *end; /* all the run's batches, in the order of timing */
    double free_width_limit; /* a width floor above this is a sibling's; NAN if not known */
    bool sibling_wanted;     /* a busy sibling is part of the row, so only the clock is judged */

    /* What the witnesses read, in cycles, on a core that is left alone; NAN if it never was. */
    double width_floor, window_floor, branch_floor;
    int calm_batches; /* how many on each side of a batch must be free of a sibling too */
};

/* Finds the floors, from the batches of all the rows that shared workers. */
void gate_calibrate(struct gate *gate, const struct samples *samples);
bool gate_passes(const struct gate *gate, const struct sample *sample);
/* Whether indirect calls went unpredicted, which makes the cheapest calls look stalled. */
bool gate_lost_prediction(const struct gate *gate, const struct sample *sample);
