/* Estimators, with intervals that allow for neighbours in time being alike. */
#ifndef RESULTS_SUMMARY_STATS_H
#define RESULTS_SUMMARY_STATS_H

#include <stddef.h>
#include <stdint.h>

#include "results/stats/estimate.h"

/* A run is cut into this many stretches of time, which count as independent. */
enum { TIME_BLOCKS = 10 };

struct observation {
    double value;
    uint32_t block;
};

/* A figure, and the same figure without each block in turn: NAN where the block held nothing. */
struct jackknife {
    double whole;
    double without[TIME_BLOCKS];
};

void sort_values(double *values, size_t count);
/* Both are NAN when there are no values. median() reorders them. */
double quantile(const double *sorted, size_t count, double fraction);
double median(double *values, size_t count);

/* Without the lowest and the highest fifth. */
struct jackknife trimmed_mean(const struct observation *observations, size_t count);
struct jackknife plain_mean(const struct observation *observations, size_t count);

/* a - b, or (a - b) / b in percent. What the two shared in a block cancels. */
struct jackknife paired_difference(const struct jackknife *a, const struct jackknife *b,
                                   bool percent);

size_t jackknife_blocks(const struct jackknife *figure);
/* The standard deviation of what one block alone would give. */
double block_scatter(const struct jackknife *figure);
/* `unseen` is a further standard error, taken as known, for what one run cannot show. */
double jackknife_dof(const struct jackknife *figure, double unseen);
/* The 95% interval; it has no ends with fewer than two blocks. */
struct estimate jackknife_interval(const struct jackknife *figure, double unseen);

#endif
