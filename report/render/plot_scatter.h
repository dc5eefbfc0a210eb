/* The axes, limits and labels of a PLOT_SCATTER, as gnuplot commands. */
#pragma once

#include <stdio.h>

#include "report/plot.h"

/* In pixels of the SVG: the size of the graph, and the room that its parts take. */
struct scatter_size {
    double width, height;
    double character, arrow;
};

/* The axes, and the lines of the limits and from labels to their points. */
void plot_scatter_put_lines(FILE *out, const struct plot *plot, struct scatter_size size);
void plot_scatter_put_labels(FILE *out, const struct plot *plot, struct scatter_size size);
