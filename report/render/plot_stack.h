/* A stacked plot: a bar in parts for each category, and its total below that. */
#pragma once

#include "report/render/plot_sheet.h"

void plot_stack_draw(struct plot_sheet *sheet);
