/* What the lines of a bill come to for a service, in percent of a core. */
#pragma once

#include "results/analysis/bill/line.h"

enum { SERVICE_MOST_REACH = 2 };

/* The boundary that prices a rate on this line, or BOUNDARIES if none can. */
enum boundary service_boundary(const struct bill_line *line, enum rate rate);
/* Fills in BOUNDARY_SERVICE of every line, and its parts. The bill is in ns. */
void service_price(const struct bill *bill, const struct rates *rates);
