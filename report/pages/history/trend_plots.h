/* A history's plots: one row's cost over the results in each. */
#pragma once

#include "report/document.h"
#include "results/analysis/history/history.h"

/* The rows that lead the latest findings, then the headline rows; `most` in all. */
void trend_plots_add(struct document *doc, const struct history *history,
                     const struct machine_history *machine, size_t most);
