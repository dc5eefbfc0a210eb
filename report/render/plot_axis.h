/* A plot's axes: their ranges, where a value lies on them, and their commands. */
#pragma once

#include "report/render/plot_sheet.h"

/* A linear one includes zero or the reference, so that small differences look small. */
struct plot_axis plot_axis_of_values(const struct plot *plot, char name, double length);
/* Widens it until the value has so many pixels on that side: toward `hi` if positive. */
void plot_axis_make_room(struct plot_axis *axis, double value, double pixels);
/* In pixels from its start. */
double plot_axis_place(const struct plot_axis *axis, double value);

/* What it measures, in lines that fit along it. */
struct plot_lines plot_axis_title(const struct plot_sheet *sheet, const struct plot_axis *axis);
/* Its range and title, and the function across() or upward() that moves along it by pixels. */
void plot_axis_put(struct plot_sheet *sheet, const struct plot_axis *axis);
/* The same for the values, with their tics and grid. */
void plot_axis_put_values(struct plot_sheet *sheet, const struct plot_axis *axis);
/* The values' tics and title once more, above the graph. */
void plot_axis_repeat_on_top(struct plot_sheet *sheet);
/* The column of the intervals' low ends, for `using`: a log axis drops a point that reaches 0. */
const char *plot_axis_low_ends(const struct plot *plot, const struct plot_axis *axis);
