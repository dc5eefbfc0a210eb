/* Samples to figures. METHODOLOGY.md explains each step. */
#ifndef RESULTS_SUMMARY_SUMMARY_H
#define RESULTS_SUMMARY_SUMMARY_H

#include "results/model.h"

/* Fills in every row's quality and figures, from the raw parts and the meta alone. */
void summarize(struct result *result);

#endif
