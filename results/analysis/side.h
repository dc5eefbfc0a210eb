/* One side of a comparison: the runs of one configuration, and its rows pooled over them. */
#pragma once

#include "results/set/group.h"
#include "results/stats/pool.h"

enum { BASE, NEW, SIDES };

/* Without runs, the side is missing. */
struct side {
    struct subset runs; /* boot by boot */
    struct partition boots;
};

struct side_row {
    uint32_t runs;                /* that have the row at all */
    uint32_t ok;                  /* that measured it */
    uint32_t user, kernel;        /* that saw it stay in user space, and enter the kernel */
    const struct row *unmeasured; /* a run's row that is not `ok`, if there is one */
    struct pooled pooled;
};

struct side side_of(struct subset results);
void side_free(struct side *side);
/* An allocated row for each of `keys`. Rows of the side that are not among them are left out. */
struct side_row *side_pool(const struct side *side, const struct keys *keys);

/* The run that speaks for the configuration; NULL when the side is missing. */
static inline const struct result *side_result(const struct side *side)
{
    return side->runs.count ? side->runs.results[0] : NULL;
}

/* `kernel` if any run entered it: a host that falls back in one boot of five has fallen back. */
static inline enum entry side_entry(const struct side_row *row)
{
    return row->kernel ? ENTRY_KERNEL : row->user ? ENTRY_USER : ENTRY_UNKNOWN;
}

/* NAN where a time would mean nothing. */
static inline double side_cost(const struct side_row *row, enum unit unit, enum statistic statistic)
{
    return row->pooled.quality == QUALITY_EMULATED ? NAN : row->pooled.cost[unit][statistic].value;
}
