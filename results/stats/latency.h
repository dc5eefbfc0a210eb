/* The histogram of single calls, and its quantiles. */
#pragma once

#include "results/stats/figures.h"
#include "results/stats/sample.h"

/* Sorts the entries from `start` on, makes one of those that are alike, and gives the new count. */
size_t latency_merge(struct latency *entries, size_t start, size_t count);
/* Fills in the figures from the leading merged entries of one row, and counts those entries. */
size_t latency_describe(const struct latency *entries, size_t count, struct figures *figures);
