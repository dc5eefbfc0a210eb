/* The ranks of several machines: by the whole cost, and by the mitigations' share of it. */
#pragma once

#include "results/analysis/bill/line.h"

enum standing_obstacle {
    STANDING_ALIKE,
    STANDING_OTHER_METHOD,
    STANDING_OTHER_OPTIONS,
    STANDING_OTHER_ROWS
};

/* What keeps the figures of two ranked bills at that boundary from being set against each other. */
enum standing_obstacle standing_obstacle(const struct bill *a, const struct bill *b,
                                         enum boundary at);

static inline bool standing_compares(const struct bill *a, const struct bill *b, enum boundary at)
{
    return a->is_ranked && b->is_ranked && standing_obstacle(a, b, at) == STANDING_ALIKE;
}

/* Sets the ranks of LINE_WHOLE and LINE_TOTAL. Machines whose intervals overlap share one. */
void standing_rank(const struct bill *bills, size_t count);
