/* The machines and their mitigations, with the differences from the baseline marked. */
#ifndef REPORT_PAGES_MACHINES_H
#define REPORT_PAGES_MACHINES_H

#include "report/pages/draft.h"

void machines_add(struct draft *draft);

#endif
