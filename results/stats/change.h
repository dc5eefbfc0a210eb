/* How one statistic of a row changed, and the bounds by which that is judged. */
#pragma once

#include <stddef.h>

#include "results/stats/estimate.h"

/* All in one unit. */
struct change {
    double base, base_error, new;
    struct estimate by; /* new - base, with its plain 95% interval */
    /*
     * What the truth may be, once the number of rows and any doubt are allowed for. Verdicts rest
     * on these. Without an interval or a doubt, both equal the value.
     */
    double least, most;
    double one_sided; /* the upper bound that passes it where it is within the margin */
    double margin;    /* a smaller change does not matter */
    double accepted;  /* a rise that the operator signed off */
    double explained; /* a change that the way of measuring may have caused */
    double excused;   /* the part of `most` that does not stand in the way of a pass */
};

/* The chances with which a bound may miss the truth. */
struct tails {
    double alarm; /* each of a row that may have passed its margin */
    double own;   /* each of a row that has not */
    double pass;  /* the upper one, by which it has not */
};

/* The chance that one of so many rows has its bounds wholly above the truth. */
double change_tail(size_t rows_judged);
/* Sets the bounds from `by` and the margin. */
void change_set_bounds(struct change *change, size_t rows_judged);
/* The same for any tails. Those of 0 leave the change unbounded. */
void change_set_bounds_by(struct change *change, struct tails tails);
/* The value within its bounds; bare if it has no error or no bounds. */
struct estimate change_bounded(const struct change *change);
/* `by` or the bounded value, in percent of the base. */
struct estimate change_in_percent(const struct change *change, struct estimate amount);

/* For a pass this must be under the limit. */
static inline double change_ceiling(const struct change *change)
{
    return change->most - change->excused;
}

/* A rise beyond this fails. */
static inline double change_limit(const struct change *change)
{
    return fmax(change->margin, change->accepted);
}

/* Whether it passes only because part of its bound is excused. */
static inline bool change_needed_excuse(const struct change *change)
{
    return change->most > change_limit(change) && change_ceiling(change) <= change_limit(change);
}
