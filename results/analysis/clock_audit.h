/* What is wrong with a pair's clocks, or unknown of them, where no row's verdict says so. */
#pragma once

#include "results/analysis/pair.h"

void clock_audit_pair(struct pair *pair);
