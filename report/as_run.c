#include "report/as_run.h"

#include "results/meta.h"
#include "results/stats/constants.h"
#include "results/working_set.h"

bool as_run_is_inferred(const struct row *row)
{
    return isnan(row->figures.ns_wall) && row->quality != QUALITY_FIXED;
}

/* Release 1.0 has no mean of all batches, but their median keeps a sibling that was mostly busy. */
static double inferred_ns(const struct figures *figures)
{
    return fmax(figures->ns_all, figures->ns_mean.value) / (1 - figures->taken_share);
}

double as_run_ns(const struct row *row)
{
    if (!row_is_real(row) || row->quality == QUALITY_IMPORTED || working_set_of(&row->key).size)
        return NAN;
    const struct figures *figures = &row->figures;
    const double ns = row->quality == QUALITY_FIXED ? figures->ns_mean.value
                      : as_run_is_inferred(row)     ? inferred_ns(figures)
                                                    : figures->ns_wall;
    return isfinite(ns) ? ns : NAN;
}

double as_run_excess(const struct row *row)
{
    const double excess = as_run_ns(row) / row_cost(row).value - 1;
    return isfinite(excess) && excess > DEFAULT_THRESHOLD_PCT / 100 ? excess : 0;
}

double as_run_steal(const struct result *result)
{
    return meta_number(result, "cpu.steal_share");
}

/* Steal shows as taken time or as gaps, depending on the kernel, so it comes off their sum. */
void as_run_delays(const struct result *result, const struct row *row, double ns[DELAYS])
{
    const struct figures *figures = &row->figures;
    const double wall = as_run_ns(row), figure = figures->ns.value;
    const double taken = fmax(figures->taken_share, 0), gaps = fmax(figures->gap_share, 0);
    const double on_cpu = fmax(wall * (1 - taken) * (1 - gaps), figure), off_cpu = wall - on_cpu;
    ns[DELAY_STEAL] = fmin(wall * fmax(as_run_steal(result), 0), off_cpu);
    ns[DELAY_TASK] = fmin(wall * taken, off_cpu - ns[DELAY_STEAL]);
    ns[DELAY_INTERRUPTS] = off_cpu - ns[DELAY_STEAL] - ns[DELAY_TASK];
    ns[DELAY_STALLS] = fmin(fmax(figures->ns_mean.value, figure), on_cpu) - figure;
    ns[DELAY_SIBLING] = on_cpu - figure - ns[DELAY_STALLS];
}
