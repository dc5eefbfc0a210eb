/* A scatter plot of times, with its points' names and its limits. */
#pragma once

#include "report/render/plot_sheet.h"

void plot_scatter_draw(struct plot_sheet *sheet);
