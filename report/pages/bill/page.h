/* The section "The bill". */
#pragma once

#include "report/pages/draft.h"

/* Those that say more than the rest of a report does. */
void bill_add(struct draft *draft);
/* A document of its own: every bill, and the findings. */
void bill_compose(struct draft *draft);
