/* What a set of batches says a call costs. */
#ifndef RESULTS_SUMMARY_COSTS_H
#define RESULTS_SUMMARY_COSTS_H

#include "results/summary/gate.h"
#include "results/summary/stats.h"

enum unit { UNIT_NS, UNIT_CYCLES, UNIT_COUNT };

/* Where each block of time but the first begins. */
struct blocks {
    double start_us[TIME_BLOCKS - 1];
};

/* Blocks that hold equal shares of the samples, however those cluster in the run. */
struct blocks cut_blocks(const struct samples *samples);

/* Each worker's median, then their trimmed mean. */
struct jackknife typical_cost(const struct blocks *blocks, const struct samples *samples,
                              enum unit unit);
struct jackknife mean_cost(const struct blocks *blocks, const struct samples *samples,
                           enum unit unit);
double median_cycles(const struct samples *samples);
size_t count_workers(const struct samples *samples);

/* The samples of workers that made many calls: a stall that comes by count misses the others. */
struct samples of_lasting_workers(const struct samples *samples);

/* The time lost in stalls, in percent of the usual time: by the calls, and by the witnesses. */
struct jackknife stalls_of_calls(const struct samples *samples);
double stalls_of_witnesses(const struct samples *samples);

/* The share of the workers' time in which the scheduler or the host had taken their CPU. */
double taken_share(const struct result *result);

/* The standard deviation of the core's clock, as a share of it. */
double clock_wander(const struct samples *samples);

/* Fills in the count and the quantiles. */
void describe_batches(const struct samples *samples, struct figures *figures);

#endif
