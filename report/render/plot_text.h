/* Users' text in a plot: how much room it takes, and as a string in which nothing runs. */
#pragma once

#include <stdio.h>

#include "util/strings.h"

/* Sizes of type, in pixels. */
enum { PLOT_SMALL_TYPE = 11, PLOT_TYPE = 13, PLOT_TITLE_TYPE = 16 };

/* As each image shows it. Both are interned, so they are one pointer unless they differ. */
struct plot_text {
    const char *svg, *png;
    double width;
};

/* Shortened to `room` pixels. */
struct plot_text plot_text_of(const char *raw, int type, double room);
/* Adds it to `lines`, broken between words. The last of `most` lines takes all the rest. */
void plot_text_wrap(struct strings *lines, const char *raw, int type, double room, size_t most);
/* One of the two, for a script or a data file. */
const char *plot_text_quoted(const char *shown);
