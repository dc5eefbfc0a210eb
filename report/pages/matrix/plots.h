/* Plots of several results. */
#pragma once

#include "report/pages/draft.h"

void plots_add_of_results(struct draft *draft);
