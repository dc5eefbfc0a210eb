/* Plots with a row for each category: of points or bars, and what a stack shares with them. */
#pragma once

#include "report/render/plot_data.h"

void plot_rows_draw(struct plot_sheet *sheet);

/* Where the marks lie in a row, whose height is 1. Its name may need the rest. */
struct plot_band {
    double middle, height;
};

/* Chooses the axis of the values, which has the width that the rows' names leave. */
void plot_rows_choose_axis(struct plot_sheet *sheet);
/* Puts the frame, for rows whose marks take so many pixels of height. */
struct plot_band plot_rows_begin(struct plot_sheet *sheet, double pixels);
/* Writes the labelled points at the right of their intervals and arrows, and makes room for it. */
void plot_rows_label(struct plot_sheet *sheet, const struct plot_point *point, const char *text);
/* Puts the axes and all data, and draws the rows' names. Gives the column of the points' labels. */
const char *plot_rows_put(struct plot_sheet *sheet, struct plot_band band);
/* Draws the bounds' arrows; the script's y(s) is the height of a point of series s. */
void plot_rows_draw_bounds(struct plot_sheet *sheet);
