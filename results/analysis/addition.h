/* What one row costs more than another, in the unit of their costs: ns, or instructions. */
#pragma once

#include "results/analysis/run.h"

struct added_cost {
    struct estimate cost, cycles, pct;
    double cost_all; /* by the medians of all batches */
};

/* Of two counts; unknown unless both rows are counted. Either may be NULL. */
struct added_cost addition_of_counts(const struct row *base, const struct row *other);
/* Counts that repeat differ by any amount. Those that vary must differ as paired times must. */
bool addition_of_counts_is_clear(const struct row *base, const struct row *other);
/* What the row's condition adds to `plain`. An emulated time adds nothing that is known. */
struct added_cost addition_of_condition(const struct run *run, const struct row *row);
