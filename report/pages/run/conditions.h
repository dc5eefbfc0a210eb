/* What each condition adds to the same row without one. */
#ifndef REPORT_PAGES_RUN_CONDITIONS_H
#define REPORT_PAGES_RUN_CONDITIONS_H

#include "report/pages/draft.h"

void conditions_add(struct draft *draft, const struct run *run);
void conditions_find(struct draft *draft, const struct run *run);

#endif
