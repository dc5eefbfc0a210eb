/* What the statistics say of one row. docs/reference/result-format.md describes every field. */
#pragma once

#include "results/stats/estimate.h"

enum quality {
    QUALITY_NONE, /* the row was not timed */
    QUALITY_QUIET,
    QUALITY_NOISY,
    QUALITY_FIXED,
    QUALITY_EMULATED,
    QUALITY_IMPORTED
};

enum unit { UNIT_NS, UNIT_CYCLES, UNIT_COUNT };

/* What a row costs more than its neighbour along an axis. */
struct added {
    struct estimate ns, cycles, pct;
    double ns_all;
};

/* Doubles only, so that all can be made NAN at once. */
struct figures {
    struct estimate ns, cycles;
    struct estimate ns_mean, cycles_mean;
    struct estimate stall_pct;
    double ns_all, ns_min;
    double ns_p05, ns_p25, ns_p75, ns_p95;
    double ns_wall;
    double quiet_share, taken_share, gap_share;
    double batches, workers;
    double dof; /* that of `cycles`, or of `ns` without cycles */
    double width_floor, window_floor;
    double calls_per_s;
    struct added added; /* by its condition */
    double latency_p50, latency_p90, latency_p99, latency_p999, latency_max;
    double latency_calls;
    double first_call_ns;
};

/* Under the fixed method, quiet_share is the share of the loops that kept the CPU. */
static inline bool figures_some_loop_lost_cpu(const struct figures *figures, enum quality quality)
{
    return quality == QUALITY_FIXED && figures->quiet_share < 1;
}

static inline bool figures_every_loop_lost_cpu(const struct figures *figures, enum quality quality)
{
    return quality == QUALITY_FIXED && figures->quiet_share == 0;
}
