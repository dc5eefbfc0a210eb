/* The lines that set results against each other, by the statistic of `compare`. */
#pragma once

#include "results/analysis/bill/line.h"

/* Adds the first line: the reference's own costs, pooled over its boots. */
void across_add_whole(struct bill *bill);
/* Fills in what `with` costs more than `without`. */
void across_price(const struct bill *bill, struct bill_line *line, struct party with,
                  struct party without);
/* Fills in the total less the lines of single mitigations. */
void across_find_remainder(const struct bill *bill, struct bill_line *line);
