/* The table and the plot of a result's clocks, where it has the clocks suite. */
#pragma once

#include "report/pages/draft.h"

/* Whether the key's case belongs in this table, and so in no other. */
bool clocks_show(const struct view *view, const struct run *run, const struct key *key);
void clocks_add(struct draft *draft, const struct run *run);
void clocks_plot(struct draft *draft, const struct run *run);
