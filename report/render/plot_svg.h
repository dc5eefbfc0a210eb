/* What gnuplot cannot put into an SVG: the title and description that a screen reader gives. */
#pragma once

#include "report/plot.h"

/* Rewrites the file. False has set fail_message(). */
bool plot_svg_describe(const char *path, const struct plot *plot);
