/* Performance counters per call: a line per row, a column per event and scope. */
#pragma once

#include "report/pages/draft.h"

void counters_add(struct draft *draft, const struct run *run);
