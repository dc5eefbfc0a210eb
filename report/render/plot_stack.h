/* The bars of a stacked plot. Its other points are totals, and stand below the bars. */
#pragma once

#include <stdio.h>

#include "report/plot.h"

const char *plot_stack_colour(const struct plot *plot, size_t series);
bool plot_stack_has_bars(const struct plot *plot, size_t series);
/* Of the series' points from the middle of their category, in lines. */
double plot_stack_shift(const struct plot *plot, size_t series);
/* Draws `$seriesN`, whose columns are position, value, the interval's ends and the bar's ends. */
void plot_stack_put_command(FILE *out, const struct plot *plot);
