/* What the bills come to, in sentences; and why results that differ in mitigations have none. */
#pragma once

#include "report/pages/draft.h"

void bill_add_findings(struct draft *draft);
