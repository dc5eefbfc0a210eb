/* Users' text in a plot: how much room it takes, and as a string in which nothing runs. */
#pragma once

#include <stddef.h>

/* Sizes of type, in pixels. */
enum { PLOT_SMALL_TYPE = 11, PLOT_TYPE = 13, PLOT_TITLE_TYPE = 16 };

/* As each image shows it. Both are interned, so they are one pointer unless they differ. */
struct plot_text {
    const char *svg, *png;
    double width;
};

enum { PLOT_MOST_LINES = 12 };

struct plot_lines {
    struct plot_text items[PLOT_MOST_LINES];
    size_t count;
    double width; /* of the widest */
};

/* Shortened to `room` pixels. Texts that differ still do. */
struct plot_text plot_text_of(const char *raw, int type, double room);
/* In lines of `room` pixels. Only the last that there can be is shortened. */
struct plot_lines plot_text_wrap(const char *raw, int type, double room);
/* One of the two, for a script or a data file. */
const char *plot_text_quoted(const char *shown);
