/* Standard errors, as shares of a cost, for what one run cannot see of the next. */
#ifndef RESULTS_SUMMARY_ALLOWANCE_H
#define RESULTS_SUMMARY_ALLOWANCE_H

#include "results/summary/costs.h"

#define WITNESS_ERROR 0.0005

/* What the run as a whole met. */
struct weather {
    bool guest;
    double duration_us;
    double stall_pct;            /* the time that any code lost in stalls */
    double wander, quiet_wander; /* of the clock: in all batches, and in the undisturbed ones */
};

/* The row has its quality, its quiet share and its median of all batches. */
double typical_allowance(const struct weather *weather, const struct row *row,
                         const struct jackknife *typical, enum unit unit);
/* What a mean needs beyond that. */
double mean_allowance(const struct weather *weather);

#endif
