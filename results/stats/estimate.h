/* A figure with its uncertainty. What is unknown is NAN. */
#ifndef RESULTS_STATS_ESTIMATE_H
#define RESULTS_STATS_ESTIMATE_H

#include <math.h>
#include <stdbool.h>

struct estimate {
    double value, lo, hi;
};

#endif
