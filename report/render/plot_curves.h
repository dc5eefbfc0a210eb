/* A plot of curves over a numeric x. */
#pragma once

#include "report/render/plot_sheet.h"

void plot_curves_draw(struct plot_sheet *sheet);
