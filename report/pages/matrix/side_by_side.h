/* Several results side by side, with the rows marked that differ from the baseline's. */
#ifndef REPORT_PAGES_MATRIX_SIDE_BY_SIDE_H
#define REPORT_PAGES_MATRIX_SIDE_BY_SIDE_H

#include "report/pages/draft.h"

void side_by_side_add(struct draft *draft);
void side_by_side_find(struct draft *draft);

#endif
