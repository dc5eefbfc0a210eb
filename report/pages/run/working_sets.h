/* What calls cost amid work on more and more memory. */
#pragma once

#include "report/pages/draft.h"

void working_sets_add(struct draft *draft, const struct run *run);
