/* Estimators whose error comes from leaving out one block of time after another. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "results/stats/constants.h"
#include "results/stats/estimate.h"

struct observation {
    double value;
    uint32_t block;
};

/* A figure, and the same figure without each block in turn: NAN where the block held nothing. */
struct jackknife {
    double whole;
    double without[TIME_BLOCKS];
};

struct jackknife jackknife_trimmed_mean(const struct observation *observations, size_t count);
struct jackknife jackknife_mean(const struct observation *observations, size_t count);
/* a - b, or (a - b) / b in percent. What the two shared in a block cancels. */
struct jackknife jackknife_paired(const struct jackknife *a, const struct jackknife *b,
                                  bool percent);

size_t jackknife_blocks(const struct jackknife *figure);
/* The standard deviation of what one block alone would give. */
double jackknife_block_scatter(const struct jackknife *figure);
/* Adds `assumed`, a standard error for what one run cannot show. No interval under two blocks. */
struct estimate jackknife_estimate(const struct jackknife *figure, double assumed);
