/* Which figures of a comparison are only bounds, because they rest on disturbed calls. */
#pragma once

#include "report/bound.h"
#include "results/analysis/pair.h"

/* That of the row's cost on one side. */
enum bound bounds_of_side(const struct compared *row, int side);
/* That of its change. */
enum bound bounds_of_change(const struct compared *row);
/* The change in percent as it is shown: where only its lower end is sure, that end. */
struct estimate bounds_percent(const struct compared *row, enum statistic statistic,
                               enum bound *bound);
/* The same of the typical cost, in the row's unit. */
struct estimate bounds_change(const struct compared *row);
/* That of the median change of the hosts' system calls, or of their other calls. */
enum bound bounds_of_median(const struct pair *const *pairs, size_t count, bool kernel);
