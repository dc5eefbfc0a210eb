/* One row's differences within pairs of boots, from which whatever the two boots share cancels. */
#pragma once

#include "results/stats/pool.h"

/* The row in one run. Its `boot` is the number of the pair. */
struct paired_run {
    struct repeat repeat;
    bool booted_first;
};

/* Those of one side, in the order of their pairs. */
struct paired_runs {
    struct paired_run *items;
    size_t count;
};

struct paired {
    /*
     * Each pair is a draw. A cost's error and scatter are those of NEW less BASE, and its value is
     * the size of the two costs, by which pool_allow_for_scatter() finds rows of like cost.
     */
    struct pooled differences;
    bool one_order;
    /* As they were seen: the typical cost's scatter as a share of it, or NAN. */
    double between_boots[UNIT_COUNT], within_pairs[UNIT_COUNT];
};

/* Of the pairs that have both boots. If there is one, `base` and `new` are pooled over those. */
struct paired paired_pool(struct paired_runs from, struct paired_runs to, struct pooled *base,
                          struct pooled *new);
