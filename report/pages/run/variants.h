/* Workers, CPUs and thread counts: the same rows, side by side along one axis. */
#ifndef REPORT_PAGES_RUN_VARIANTS_H
#define REPORT_PAGES_RUN_VARIANTS_H

#include "report/pages/draft.h"

void variants_add(struct draft *draft, const struct run *run);
void variants_find(struct draft *draft, const struct run *run);

#endif
