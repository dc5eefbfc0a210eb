/* A clock's observed step in cells and sentences, and the findings on its readings. */
#pragma once

#include "report/pages/draft.h"

/* "4 ms", "≤25 ns"; "" where it is unknown. `row` may be NULL. */
const char *steps_text(const struct row *row);
/* Adds the columns `resolution` and `step`. */
void steps_add_columns(struct table *table, bool optional);
/* Backward readings, stuck clocks, disagreement between CPUs, and steps that differ by path. */
void steps_find(struct draft *draft, const struct run *run);
