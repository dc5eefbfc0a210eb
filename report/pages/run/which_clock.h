/* The advice: which clock to call, and whether to read the counter instead. */
#pragma once

#include "report/pages/draft.h"

void which_clock_add(struct draft *draft, const struct run *run);
/* A line for each of several results. */
void which_clock_add_table(struct draft *draft);
