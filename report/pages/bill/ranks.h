/* The bills of several machines against each other. */
#pragma once

#include "report/pages/draft.h"

void bill_add_ranks(struct draft *draft);
void bill_find_ranks(struct draft *draft);
