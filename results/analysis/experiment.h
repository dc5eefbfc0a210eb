/* Sides that `boot --base-kernel` made: boots in pairs, until the comparison was settled. */
#pragma once

#include "results/analysis/side.h"

/* A standard deviation of the typical cost, in percent, over the timed rows; NAN if unmeasured. */
struct variation {
    double median_pct, largest_pct;
};

struct experiment {
    bool paired;                    /* both sides are of one experiment */
    uint32_t pairs;                 /* that have both their boots */
    struct variation between_boots; /* of one side, drift included */
    struct variation within_pairs;  /* of NEW less BASE, which is what the bounds rest on */
};

struct experiment experiment_of(const struct side sides[SIDES]);
