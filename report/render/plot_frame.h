/* What surrounds a plot's graph: the title, subtitle and legend above it, and the notes below. */
#pragma once

#include "report/render/plot_sheet.h"

/* Begins the script, for a graph as large as the sheet's axes that needs `headroom` above it. */
void plot_frame_put(struct plot_sheet *sheet, double headroom);
