/* Between-run variance, which one run cannot measure: standard errors as shares of a cost. */
#pragma once

#include "results/stats/figures.h"
#include "results/stats/jackknife.h"

/* What the run as a whole met. */
struct background {
    bool guest;
    double duration_us;
    double stall_pct;                          /* the time that any code lost in stalls */
    double clock_scatter, quiet_clock_scatter; /* in all batches, and in the undisturbed ones */
};

/* For the typical cost. `figures` has the quiet share and the median of all batches. */
double allowance_of_typical(const struct background *background, const struct figures *figures,
                            bool in_user_space, bool noisy, const struct jackknife *typical,
                            enum unit unit);
/* What a mean needs beyond that. */
double allowance_of_mean(const struct background *background);
