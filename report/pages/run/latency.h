/* Single calls: their percentiles, and the first call of a process. */
#pragma once

#include "report/pages/draft.h"

void latency_add(struct draft *draft, const struct run *run);
void latency_find(struct draft *draft, const struct run *run);
