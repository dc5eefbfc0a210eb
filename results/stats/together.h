/* The steps of all the rows of one machine, placed so that rows that moved together agree. */
#pragma once

#include "results/stats/level.h"

struct row_levels {
    struct levels of[STATISTICS];
    bool is_system_call; /* and so shifts with the others from night to night */
};

/*
 * Finds the levels of each row. `gate` has the gate's threshold and floor, and the number of rows
 * in the whole history. The points' nights are below `nights`.
 */
void together_find(struct row_levels *rows, size_t count, const struct rules *gate, size_t nights);
/* What a change of that statistic must be to count as a step. */
struct level_rules together_rules(const struct rules *gate, enum statistic statistic);
