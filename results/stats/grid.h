/* The step of a clock that is finer than a reading takes: its advances are multiples of it. */
#pragma once

#include <stdbool.h>

#include "results/stats/values.h"

struct grid_fit {
    double spacing; /* NAN if none shows */
    bool is_dense;  /* the advances take every value, which rules out a step over FINEST_STEP_NS */
};

/* From advances over waits of many lengths, in ns. */
struct grid_fit grid_find(const struct values *sorted);
