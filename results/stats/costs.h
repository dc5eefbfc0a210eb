/* What a choice of visits says a call costs. */
#pragma once

#include "results/stats/visit.h"

/*
 * The trimmed mean of their levels, with the error that blocks of time show. What of it is drift,
 * and not the scatter of single visits, counts as only so many independent draws.
 */
struct estimate costs_typical(const struct visits *visits, enum unit unit, double draws);
/* The plain mean of their levels over the typical one: what a dear minority of workers adds. */
struct estimate costs_minority(const struct visits *visits, enum unit unit, bool as_share);
/* The typical cost with the work of any working set left in. Unlike a call's, it is never near 0.
 */
double costs_with_work(const struct visits *visits, enum unit unit);
/* What stalls add, as a share. The visits should be long ones. */
struct estimate costs_excess(const struct visits *visits);
/* One typical cost less another, block of time by block, in the unit or in percent. */
struct estimate costs_paired(const struct visits *with, const struct visits *without,
                             enum unit unit, bool percent);

size_t costs_count_workers(const struct visits *visits);
/* The standard deviation of the core's clock speed among blocks of time, as a share of it. */
double costs_clock_scatter(const struct visits *visits);
