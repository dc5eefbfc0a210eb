/* What a reader must know to quote a bill's lines. */
#pragma once

#include "report/pages/draft.h"

void bill_add_remarks(struct draft *draft, const struct bill *bill);
/* Whether a line of that bill rests on a side with one boot, and could differ in the next. */
bool bill_rests_on_one_boot(const struct bill *bill);
