/* What a finding of `doctor` means, and what to do about it. */
#pragma once

#include "results/analysis/cause.h"

/* Its text is interned. */
struct advice {
    const char *summary, *remedy;
};

struct advice advice_for(const struct host *host, enum cause cause);
