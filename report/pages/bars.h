/* The bar chart that leads a report: a few cases, each by its paths. */
#pragma once

#include "report/pages/draft.h"

/* Of the results that have the draft's measure; of the only one, whichever it has. */
void bars_add(struct draft *draft);
/* The cases of those results' main rows, each once. The caller frees them. */
struct keys bars_all_cases(const struct draft *draft);
