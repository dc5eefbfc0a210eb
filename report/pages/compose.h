/* The order of a report's sections. Each adds nothing when the results have nothing for it. */
#pragma once

#include "report/pages/draft.h"

/* A terminal shows the end, so there the findings come last. */
void compose(struct draft *draft, bool findings_last);
