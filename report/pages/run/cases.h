/* The main table of one result: a line per case, with the paths side by side. The crossings
 * suite and the clocks suite follow in tables of their own. */
#pragma once

#include "report/pages/draft.h"

/* The lines and columns of that table; each key counts only on its own axis. */
typedef struct grid {
    struct keys cases, paths;
} auto_grid;

struct grid cases_grid(const struct run *run);
void cases_grid_free(struct grid *grid);
void cases_add(struct draft *draft, const struct run *run);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(auto_grid, cases_grid_free)
