/* What each condition adds to the same row without one. */
#pragma once

#include "report/pages/draft.h"

void conditions_add(struct draft *draft, const struct run *run);
/* Three cells: what the row's condition adds in ns, in cycles and in percent. */
void conditions_add_cells(struct draft *draft, struct table *table, const struct run *run,
                          const struct row *row);
