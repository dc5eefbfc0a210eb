/* Single calls: their percentiles, and the first call of a process. */
#ifndef REPORT_PAGES_RUN_LATENCY_H
#define REPORT_PAGES_RUN_LATENCY_H

#include "report/pages/draft.h"

void latency_add(struct draft *draft, const struct run *run);
void latency_find(struct draft *draft, const struct run *run);

#endif
