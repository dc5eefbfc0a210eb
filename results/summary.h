/* Applies the statistics to a result's raw parts. */
#pragma once

#include "results/result.h"

/*
 * Takes a sample into the statistics, and into the spool if the result has one. All rows must be
 * there before the first, and a thread's samples come together, in the order of timing.
 */
void summary_add(struct result *result, const struct sample *sample);
/* Gives every row the quality and the costs that the samples so far imply. */
void summary_estimate(struct result *result);
/* That and all other figures. The added ones pair a row with its plain condition. */
void summary_fill(struct result *result);
/* The same, but each row is paired with its counterpart at `reference` on `axis`. */
void summary_fill_along(struct result *result, enum axis axis, const char *reference);
