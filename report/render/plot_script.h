/* A plot as a gnuplot script and its data, which people can read and edit. */
#pragma once

#include <stdio.h>

#include "report/plot.h"

/* "plot-NAME". That of the narrow rendition, which only the page holds, is hidden. */
const char *plot_script_stem(const struct plot *plot, bool is_narrow);
/* Run where its data is STEM.dat, the script writes STEM.svg and, unless it is narrow, STEM.png. */
void plot_script(FILE *script, FILE *data, const struct plot *plot, bool is_narrow);
