/* What a choice of batches says a call costs. */
#pragma once

#include "results/stats/figures.h"
#include "results/stats/jackknife.h"
#include "results/stats/sample.h"

/* Where each block of time but the first begins. */
struct time_blocks {
    double start_us[TIME_BLOCKS - 1];
};

/* Blocks that hold equal shares of the samples, however those cluster in the run. */
struct time_blocks costs_cut_blocks(const struct samples *samples);

/* Each worker's median, then their trimmed mean. */
struct jackknife costs_typical(const struct time_blocks *blocks, const struct samples *samples,
                               enum unit unit);
struct jackknife costs_mean(const struct time_blocks *blocks, const struct samples *samples,
                            enum unit unit);
double costs_median_cycles(const struct samples *samples);
size_t costs_count_workers(const struct samples *samples);
/* Fills in the count and the quantiles. */
void costs_describe(const struct samples *samples, struct figures *figures);

/* The time lost in stalls, in percent of the usual time: by the calls, and by the witnesses. */
struct jackknife costs_stalls_of_calls(const struct samples *samples);
double costs_stalls_of_witnesses(const struct samples *samples);
/* The share of the workers' time in which the scheduler or the host had taken their CPU. */
double costs_taken_share(const struct sample *samples, size_t count);
/* The standard deviation of the core's clock, as a share of it. */
double costs_clock_scatter(const struct samples *samples);
