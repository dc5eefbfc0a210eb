/* What a trend has beyond its points: levels, steps, and the names of some results on its axis. */
#pragma once

#include <stdio.h>

#include "report/plot.h"

void plot_trend_put_lines(FILE *out, const struct plot *plot);
/* These are set anew for each image. */
void plot_trend_put_labels(FILE *out, const struct plot *plot);
