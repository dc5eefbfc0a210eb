/* The plots of a bill. */
#pragma once

#include "report/pages/draft.h"

/* Mitigation by boundary, each as its part of the whole cost. */
void bill_plot_mitigations(struct draft *draft, const struct bill *bill);
/* Each line's share of a core, by rate. */
void bill_plot_shares(struct draft *draft, const struct bill *bill);
