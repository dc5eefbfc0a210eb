/* The table of several results, row by row. */
#pragma once

#include "report/number.h"
#include "report/pages/draft.h"

void side_by_side_add(struct draft *draft);
struct number side_by_side_ratio(const struct row *row, const struct row *base);
/* By what factor, up or down, as its logarithm; the least above 0 from a cost near zero. */
double side_by_side_change_size(const struct row *row, const struct row *base);
