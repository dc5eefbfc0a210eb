/* When an experiment has had enough boots. */
#pragma once

#include "results/analysis/pair.h"

/* Of an audited pair: whether it has passed or failed, or no further boot could let it pass. */
bool settled_pair(const struct pair *pair);
