/* Workers, CPUs and thread counts: the same rows, side by side along one axis. */
#pragma once

#include "report/pages/draft.h"

void variants_add(struct draft *draft, const struct run *run);
void variants_find(struct draft *draft, const struct run *run);
