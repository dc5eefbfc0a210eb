/* Estimators, with intervals that allow for neighbours in time being alike. */
#ifndef RESULTS_STATS_H
#define RESULTS_STATS_H

#include "results/model.h"

/* A run is cut into this many stretches of time, which count as independent. */
enum { TIME_BLOCKS = 10 };

struct observation {
    double value, weight;
    uint32_t block;
};

/* A figure, and the same figure without each block in turn: NAN where the block held nothing. */
struct jackknife {
    double whole;
    double without[TIME_BLOCKS];
};

/* Both sort `values`. NAN when there are none. */
double quantile(double *values, size_t count, double fraction);
double median(double *values, size_t count);

/* Of the values alone, without the lowest and the highest fifth. */
struct jackknife trimmed_mean(const struct observation *observations, size_t count);
struct jackknife weighted_mean(const struct observation *observations, size_t count);

/* a - b, or (a - b) / b in percent. What the two shared in a block cancels. */
struct jackknife paired_difference(const struct jackknife *a, const struct jackknife *b,
                                   bool percent);

/* One less than the blocks that held anything. */
double jackknife_dof(const struct jackknife *figure);
double jackknife_error(const struct jackknife *figure);
/* The 95% interval; `unseen` is a further standard error, for what one run cannot show. */
struct estimate jackknife_interval(const struct jackknife *figure, double unseen);

#endif
