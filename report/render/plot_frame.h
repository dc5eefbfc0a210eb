/* What surrounds a plot's graph: the title, subtitle and legend above it, and the notes below. */
#pragma once

#include "report/render/plot_sheet.h"

/*
 * Begins the script, for a graph of this height that starts `left` pixels from the edge and needs
 * `headroom` above it. Gives the graph's width.
 */
double plot_frame_put(struct plot_sheet *sheet, double left, double height, double headroom);
