/* How a result's clocks agree between CPUs. */
#pragma once

#include "report/pages/draft.h"

void agreement_add(struct draft *draft, const struct run *run);
