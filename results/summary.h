/* Applies the statistics to a result's raw parts. */
#pragma once

#include "results/result.h"

/* Fills in every row's quality and figures. The added figures pair it with its plain condition. */
void summary_fill(struct result *result);
/* The same, but each row is paired with its counterpart at `reference` on `axis`. */
void summary_fill_along(struct result *result, enum axis axis, const char *reference);
