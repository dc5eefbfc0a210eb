/* Performance counters per call: a line per row, a column per event and scope. */
#ifndef REPORT_PAGES_RUN_COUNTERS_H
#define REPORT_PAGES_RUN_COUNTERS_H

#include "report/pages/draft.h"

void counters_add(struct draft *draft, const struct run *run);

#endif
