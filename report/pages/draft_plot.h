/* What the plots of a report share: their names, subtitles and units, and points for rows. */
#pragma once

#include "report/pages/draft.h"

/* A plot of the run's main table; or of several results, if `run` is NULL. */
struct plot *draft_plot(struct draft *draft, const struct run *run, enum plot_kind kind,
                        const char *name, const char *title, const char *caption);
/* One of a run whose rows differ on that axis, which its subtitle then leaves open. */
struct plot *draft_plot_along(struct draft *draft, const struct run *run, enum axis axis,
                              enum plot_kind kind, const char *name, const char *title);
/* Gives a plot of several results its subtitle, once it has its points. */
void draft_plot_credit(const struct draft *draft, struct plot *plot);
/* Under --relative, says in the subtitle what a unit is. */
void draft_plot_explain_unit(const struct draft *draft, struct plot *plot);
/* The run's name with its warning, for a plot that shows several. */
const char *draft_plot_name(const struct run *run);

/* Marks the point as the row's: its result is credited, and its kernel entry shown. Takes NULL. */
struct plot_point *draft_plot_mark(const struct draft *draft, struct plot *plot,
                                   struct plot_point *point, const struct row *row);
/* These add the row's cost to a plot, if it has one in the plot's unit. `row` may be NULL. */
struct plot_point *draft_plot_cost_xy(const struct draft *draft, struct plot *plot,
                                      const char *series, double x, const struct row *row);
void draft_plot_cost(const struct draft *draft, struct plot *plot, const char *series,
                     const char *category, const struct row *row);
