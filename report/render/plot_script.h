/* A plot as gnuplot commands. */
#ifndef REPORT_RENDER_PLOT_SCRIPT_H
#define REPORT_RENDER_PLOT_SCRIPT_H

#include <stdio.h>

#include "report/plot.h"

/* The commands write the plot's SVG and PNG files into the current folder. */
void plot_script(FILE *out, const struct plot *plot);

#endif
