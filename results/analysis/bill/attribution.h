/* Which two states of an experiment price each mitigation. */
#pragma once

#include "results/analysis/bill/line.h"

struct party attribution_party(const struct booted *state);
/* Adds the mitigations, the remainder, the total, and the states that priced none of these. */
void attribution_add_lines(struct bill *bill);
