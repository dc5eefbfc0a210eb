/* The histogram of single calls, and its quantiles. */
#ifndef RESULTS_SUMMARY_LATENCY_H
#define RESULTS_SUMMARY_LATENCY_H

#include "results/model.h"

/* Sorts the entries from `start` on, and makes one of those that are alike. */
void merge_latencies(struct result *result, size_t start);
void summarize_latencies(struct result *result);

#endif
