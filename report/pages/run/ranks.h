/* The table that ranks the conditions of one result, among its findings. */
#pragma once

#include "report/pages/draft.h"

void ranks_add(struct draft *draft, const struct run *run);
