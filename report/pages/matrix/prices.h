/* Across boots and CPUs: what each mitigation state adds to kernel entry. */
#pragma once

#include "report/pages/draft.h"

void prices_add(struct draft *draft);
void prices_find(struct draft *draft);
