/* What a finding of `doctor` means, and what to do about it. */
#ifndef REPORT_PAGES_DOCTOR_ADVICE_H
#define REPORT_PAGES_DOCTOR_ADVICE_H

#include "results/analysis/cause.h"

/* Its text is interned. */
struct advice {
    const char *summary, *remedy;
};

struct advice advice_for(const struct host *host, enum cause cause);

#endif
