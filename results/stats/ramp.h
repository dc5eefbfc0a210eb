/* A change of level that took several nights. */
#pragma once

#include "results/stats/level.h"

struct ramp {
    size_t from, to; /* the last point before it, and the first at its end */
    struct change change;
};

/*
 * Whether the step at the point `at` is part of a steady rise or fall. That takes in the steps
 * which follow on its way.
 */
bool ramp_find_at(const struct levels *levels, size_t at, const struct rules *gate,
                  struct ramp *ramp);
/* Whether the level that begins at `at` holds one. Scatter can hide a drift's steps. */
bool ramp_find_within(const struct levels *levels, size_t at, const struct rules *gate,
                      struct ramp *ramp);
