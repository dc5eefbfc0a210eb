/* A plot's data file: blocks of aligned columns under their names, as gnuplot and people read. */
#pragma once

#include "report/render/plot_sheet.h"

/* The columns of a series' block. Those from PLOT_MORE on depend on the kind of plot. */
enum { PLOT_BOUND = 5, PLOT_TEXT, PLOT_MORE };

/* A line of a row's name, and its height among the rows. */
struct plot_name {
    double row;
    struct plot_text text;
};

/* Adds the cells of the further columns. */
typedef void plot_data_filler(struct strings *cells, const struct plot_sheet *sheet,
                              const struct plot_point *point);

/*
 * Writes a block for each series. `first` names the column of the positions, and `more` the further
 * ones, with spaces between. Gives the column of the points' labels, for `using`.
 */
const char *plot_data_put_series(struct plot_sheet *sheet, const char *first, const char *more,
                                 plot_data_filler *fill);
/* Writes a block of these, and gives their texts' column likewise. */
const char *plot_data_put_names(struct plot_sheet *sheet, const struct plot_name *names,
                                size_t count);
/* Writes a block of other `cells`, line by line. */
void plot_data_put_block(struct plot_sheet *sheet, const char *title, const char *columns,
                         const struct strings *cells);

void plot_data_add_number(struct strings *cells, double value);
void plot_data_add_bound(struct strings *cells, enum bound bound);
