/* The rows of the crossings suite: their table, findings and plot. */
#pragma once

#include "report/pages/draft.h"

/*
 * Whether the run has such rows, and beside them minimal system calls at most. Those then join
 * their table, which is the only one.
 */
bool crossings_stand_alone(const struct run *run);
void crossings_add(struct draft *draft, const struct run *run);
void crossings_find(struct draft *draft, const struct run *run);
/* Of all the results. */
void crossings_plot(struct draft *draft);
