/* The machines and their mitigations, with the differences from the baseline marked. */
#pragma once

#include "report/pages/draft.h"

void machines_add(struct draft *draft);
