/*
 * One system call against the others. Between two runs all of them move together, as when a guest
 * lands on other threads of its host. That widens every interval, but lifts no call above the rest.
 */
#pragma once

#include "results/stats/difference.h"

/* Whether a system call's difference can serve as a neighbour, or be judged by its neighbours. */
bool neighbours_can_include(const struct difference *difference);
/* Makes each inconclusive call slower that rose past its margin above the rest of `calls`. */
void neighbours_judge(struct difference *const *calls, size_t count, size_t rows_judged);
/*
 * Kernel entry is one question, however many calls show it. So if most of `calls` rose past their
 * margins by their plain intervals, their bounds need not allow for the number of rows.
 */
void neighbours_judge_together(struct difference *const *calls, size_t count);
