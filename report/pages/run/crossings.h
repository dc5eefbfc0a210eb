/* The rows of the crossings suite: their table, findings and plot. */
#pragma once

#include "report/number.h"
#include "report/pages/draft.h"

/*
 * Whether the run has such rows, and beside them minimal system calls at most. Those then join
 * their table, which is the only one.
 */
bool crossings_stand_alone(const struct run *run);
/* "2.4×", by cycles where it can be; "" unless both rows have a real time. */
struct number crossings_multiple(const struct row *row, const struct row *other);
void crossings_add(struct draft *draft, const struct run *run);
void crossings_find(struct draft *draft, const struct run *run);
/* Of all the results. */
/* Whether the row has a cost, and that holds its crossing. */
bool crossings_cost_is_whole(const struct row *row);
void crossings_plot(struct draft *draft);
/* Of the minimal system calls with a sure time; or NULL. */
const struct row *crossings_cheapest_entry(const struct run *run);
