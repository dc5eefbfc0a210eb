/* A plot as a gnuplot script and its data, which people can read and edit. */
#pragma once

#include <stdio.h>

#include "report/plot.h"

/* Run where its data is plot-NAME.dat, the script writes plot-NAME.svg and .png. */
void plot_script(FILE *script, FILE *data, const struct plot *plot);
