/* What the system calls of a pair say of each other. */
#pragma once

#include "results/analysis/compared.h"
#include "results/stats/shift.h"

/* Both may settle a difference, and leave the rows' verdicts to the caller. */
void system_calls_judge_together(struct compared *rows, size_t count);
void system_calls_judge_by_neighbours(struct compared *rows, size_t count, size_t rows_judged);
/* Marks the rows that the shift explains. `user_share` is the change of the other calls. */
struct shift system_calls_find_shift(struct compared *rows, size_t count, double user_share);
