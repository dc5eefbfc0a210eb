/* What the plots of a report share: their names, their units, and points for rows. */
#pragma once

#include "report/pages/draft.h"

/* Among several results, its name and title tell the runs apart. `run` may be NULL. */
struct plot *draft_plot(struct draft *draft, const struct run *run, enum plot_kind kind,
                        const char *name, const char *title, const char *caption);
/* The same with a series for each usual path, so that a path has one colour in all plots. */
struct plot *draft_plot_of_paths(struct draft *draft, const struct run *run, enum plot_kind kind,
                                 const char *name, const char *title, const char *caption);
/* The run's name with its warning, for a plot that shows several. */
const char *draft_plot_name(const struct run *run);

/* These add the row's cost to a plot, if it has one in the plot's unit. `row` may be NULL. */
struct plot_point *draft_plot_cost_xy(const struct draft *draft, struct plot *plot,
                                      const char *series, double x, const struct row *row);
void draft_plot_cost(const struct draft *draft, struct plot *plot, const char *series,
                     const char *category, const struct row *row);
