/* The findings on kernel entry: what it costs, and which calls pay that without need. */
#pragma once

#include "report/pages/draft.h"

void entry_find_cost(struct draft *draft, const struct run *run);
void entry_find_detours(struct draft *draft, const struct run *chosen);
/* As seen, unless a clock in user space may have left it under the run's other clocksource. */
enum entry entry_throughout(const struct run *run, const struct row *row);
/* "PTI and IBRS", or "none"; "" where the result does not record them. Interned. */
const char *entry_mitigations(const struct result *result);
