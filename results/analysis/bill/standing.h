/* The ranks of several machines: by the whole cost, and by the mitigations' share of it. */
#pragma once

#include "results/analysis/bill/line.h"

/* Whether the two bills' figures at that boundary may be set against each other. */
bool standing_compares(const struct bill *a, const struct bill *b, enum boundary at);
/* Sets the ranks of LINE_WHOLE and LINE_TOTAL. Machines whose intervals overlap share one. */
void standing_rank(const struct bill *bills, size_t count);
