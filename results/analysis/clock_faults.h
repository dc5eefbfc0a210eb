/* What a clock's readings show to be wrong with it. */
#pragma once

#include "results/analysis/run.h"

enum clock_fault_kind {
    CLOCK_WENT_BACK,
    CLOCK_STUCK,
    CLOCK_DISAGREES,
    CLOCK_COARSER, /* than by another path, or than in the main table */
    CLOCK_FAULT_KINDS
};

struct clock_fault {
    size_t rows;             /* that have it */
    const struct row *row;   /* the first, or the first of a headline clock */
    const struct row *finer; /* CLOCK_COARSER: what that row was set against */
};

struct clock_faults {
    struct clock_fault of[CLOCK_FAULT_KINDS];
};

/* Of all rows, under any condition and by any worker. */
struct clock_faults clock_faults_of(const struct run *run);
/* Whether it stood still for longer than its resolution explains. */
bool clock_faults_is_stuck(const struct row *row);
/* Whether a's step is proved to be more than twice b's. Either may be NULL. */
bool clock_faults_is_coarser(const struct row *a, const struct row *b);

static inline bool clock_faults_disagrees(const struct row *row)
{
    return row->skew.least_ns > 0 || row->skew.backwards > 0;
}
