/* Sends the reader of a report to `history`, where the results are a series over time. */
#pragma once

#include "report/pages/draft.h"

void referral_add(struct draft *draft);
