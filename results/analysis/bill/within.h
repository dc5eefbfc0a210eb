/* The lines of conditions, each of which was paired with `plain` within a run. */
#pragma once

#include "results/analysis/bill/line.h"

/* Whether any of these results has a condition that a bill would list. */
bool within_has_conditions(struct subset results);
/* Adds a line for each condition of the reference. */
void within_add_conditions(struct bill *bill, const struct run *runs);
