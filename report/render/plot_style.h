/* The series that a plot shows: their order, colours and shapes. A path has the same in all. */
#pragma once

#include "report/plot.h"

struct plot_style {
    size_t series;
    const char *colour;
    int shape, dashes; /* gnuplot's point type and dash type */
    bool is_bar;
};

/* One for each series that has points, in the order of drawing. The caller frees them. */
struct plot_style *plot_styles_of(const struct plot *plot, size_t *count);
