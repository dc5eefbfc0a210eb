/* A plot as gnuplot commands. */
#pragma once

#include <stdio.h>

#include "report/plot.h"

/* The commands write the plot's SVG and PNG files into the current folder. */
void plot_script(FILE *out, const struct plot *plot);
