/* The search for the steps of one cost. It proposes places, and level_is_step() decides. */
#pragma once

#include "results/stats/level.h"

/*
 * Sets each point's `stray`, `begins` and `since`. `known` has a flag for each night at which
 * another cost stepped: such a place is preferred, and was not picked from many. Gives the squared
 * deviations that the clearest step explains, or 0 without any.
 */
double cuts_find(struct levels *levels, const struct level_rules *rules, const bool *known);
/* Adds the nights of the steps found. */
void cuts_make_known(const struct levels *levels, bool *known);
/* How far one night is from the next, as a robust standard deviation of the logarithms. */
double cuts_jitter(const struct levels *levels);
