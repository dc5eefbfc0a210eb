/* A trend: its points, levels and steps, and the names of some results on its axis. */
#pragma once

#include "report/render/plot_sheet.h"

void plot_trend_draw(struct plot_sheet *sheet);
