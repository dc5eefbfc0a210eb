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

/* The first TIME_UNITS are those of a timed batch. */
enum unit { UNIT_NS, UNIT_CYCLES, UNIT_INSTRUCTIONS, UNIT_COUNT };
enum { TIME_UNITS = UNIT_INSTRUCTIONS };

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
    struct estimate instructions; /* by the exact method; with an error of 0 if the count repeats */
};

static inline struct estimate figures_typical(const struct figures *figures, enum unit unit)
{
    return unit == UNIT_INSTRUCTIONS ? figures->instructions
           : unit == UNIT_CYCLES     ? figures->cycles
                                     : figures->ns;
}

/* Under the fixed method, quiet_share is the share of the loops that kept the CPU. */
static inline bool figures_some_loop_lost_cpu(const struct figures *figures, enum quality quality)
{
    return quality == QUALITY_FIXED && figures->quiet_share < 1;
}

static inline bool figures_every_loop_lost_cpu(const struct figures *figures, enum quality quality)
{
    return quality == QUALITY_FIXED && figures->quiet_share == 0;
}
