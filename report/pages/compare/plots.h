/* The plot of the changes: by call for one pair, by group of hosts for a fleet. */
#pragma once

#include "report/pages/fleet/groups.h"

void plots_add_of_pair(struct document *doc, const struct compare_view *view,
                       const struct pair *pair);
void plots_add_of_fleet(struct document *doc, const struct compare_view *view,
                        const struct host_groups *groups);
