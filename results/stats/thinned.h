/* Quantiles of a long series in bounded memory: it keeps every second value, then every fourth. */
#pragma once

#include <stdint.h>

#include "results/stats/figures.h"
#include "results/stats/values.h"

/* Zeroed means empty. */
struct thinned {
    struct values kept;
    uint64_t count;
    unsigned halvings;
    double least, sum;
};

void thinned_add(struct thinned *thinned, double ns);
/* Fills in the count of batches, their least time and their quantiles. */
void thinned_describe(const struct thinned *thinned, struct figures *figures);
