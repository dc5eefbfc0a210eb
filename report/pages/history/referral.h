/* Sends the reader of a report to `history`, where the results are a series over time. */
#pragma once

#include "report/pages/draft.h"

void referral_add(struct draft *draft);
/* Whether the states are nights of one machine, most of which differ in nothing but their label. */
bool referral_replaces_prices(const struct view *view);
