/* The plots of one result's main table, and those that also serve several results. */
#pragma once

#include "report/pages/draft.h"

void plots_add_of_run(struct draft *draft, const struct run *run);
/* The cost of the cases that form a series of sizes, against the size. */
void plots_add_by_size(struct draft *draft);

struct plot *plots_begin_spread(struct draft *draft, const struct run *run, const char *title);
/* `row` may be NULL. */
void plots_add_spread(const struct draft *draft, struct plot *plot, const char *category,
                      const struct row *row);
