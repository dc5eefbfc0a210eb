/* Trimmed means whose error comes from leaving out one block of time after another. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "results/stats/constants.h"
#include "results/stats/estimate.h"

enum { JACKKNIFE_BLOCKS = TIME_BLOCKS > SHARE_BLOCKS ? TIME_BLOCKS : SHARE_BLOCKS };

struct observation {
    double value;
    uint32_t block;
};

/* A figure, and the same figure without each block in turn: NAN where the block held nothing. */
struct jackknife {
    double whole;
    double without[JACKKNIFE_BLOCKS];
};

/* Leaves out the share `trimmed` at each end. Sorts the observations. */
struct jackknife jackknife_mean(struct observation *observations, size_t count, double trimmed);
/* a - b, or (a - b) / b in percent. What the two shared in a block cancels. */
struct jackknife jackknife_paired(const struct jackknife *a, const struct jackknife *b,
                                  bool percent);
/* The blocks count as at most `independent` draws. No interval under two blocks. */
struct estimate jackknife_estimate(const struct jackknife *figure, double independent);
