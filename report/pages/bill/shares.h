/* A bill at a service's rates, in percent of a core. */
#pragma once

#include "report/pages/draft.h"

bool bill_has_shares(const struct bill *bill);
/* The rates that were given and that the line cannot price, as "switches and faults"; or "". */
const char *bill_rates_left_out(const struct view *view, const struct bill_line *line);
void bill_add_shares(struct draft *draft, const struct bill *bill);
