/* What each condition adds to the same row without one. */
#pragma once

#include "report/pages/draft.h"

void conditions_add(struct draft *draft, const struct run *run);
void conditions_find(struct draft *draft, const struct run *run);
