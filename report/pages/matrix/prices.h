/* Across boots and CPUs: what each mitigation state adds to kernel entry. */
#ifndef REPORT_PAGES_MATRIX_PRICES_H
#define REPORT_PAGES_MATRIX_PRICES_H

#include "report/pages/draft.h"

void prices_add(struct draft *draft);
void prices_find(struct draft *draft);

#endif
