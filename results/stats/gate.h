/* Tells undisturbed visits from the rest by their witnesses, never by their own time. */
#pragma once

#include "results/stats/visit.h"

struct gate {
    /* The caller sets these. */
    double free_width_limit; /* a width floor above this is a sibling's; NAN if not known */
    bool sibling_wanted;     /* a busy sibling is part of the row, so only the clock is judged */

    /* What the witnesses read, in cycles, on a core that is left alone; NAN if it never was. */
    double floor[SIBLING_WITNESSES];
};

/* Finds the floors, from the visits to all the rows of a group. */
void gate_calibrate(struct gate *gate, const struct visits *visits);
bool gate_passes(const struct gate *gate, const struct visit *visit);
