/* What each mitigation and condition costs at each boundary, for each setup that shows it. */
#pragma once

#include "results/analysis/bill/line.h"
#include "results/analysis/matrix.h"

struct bills {
    struct setups setups;
    struct bill *items;
    size_t count;
    struct subset all; /* the set */
};

/* `runs` has one for each result of the set. `rates` is NULL unless they were given. */
struct bills bills_of(const struct set *set, const struct run *runs, const struct matrix *matrix,
                      const struct rates *rates);
void bills_free(struct bills *bills);
