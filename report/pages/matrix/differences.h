/* The findings on several results. */
#pragma once

#include "report/pages/draft.h"

void differences_find(struct draft *draft);
void differences_say_range(struct draft *draft, const struct cost_range *range);
