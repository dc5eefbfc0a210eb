/* Several results side by side, with the rows marked that differ from the baseline's. */
#pragma once

#include "report/pages/draft.h"

void side_by_side_add(struct draft *draft);
void side_by_side_find(struct draft *draft);
void side_by_side_say_range(struct draft *draft, const struct cost_range *range);
