/* Plots of several results. */
#ifndef REPORT_PAGES_MATRIX_PLOTS_H
#define REPORT_PAGES_MATRIX_PLOTS_H

#include "report/pages/draft.h"

void plots_add_of_results(struct draft *draft);

#endif
