/*
 * Hosts of one CPU model that went through the same change are a cohort: repeats of one experiment,
 * each with boots of its own. Their scatter widens every host's bounds, and their mean settles the
 * hosts that are inconclusive and near the median. An outlier is judged by its own change.
 */
#pragma once

#include "results/stats/difference.h"

/* One host's difference in one row. */
struct cohort_member {
    struct difference *difference;
    bool is_subject; /* else it only shows how far boots scatter, and is left as it is */
};

/* Unless the members are `alike` in what changed, their scatter is used, but not their mean. */
void cohort_judge(const struct cohort_member *members, size_t count, size_t rows_judged,
                  bool alike);
