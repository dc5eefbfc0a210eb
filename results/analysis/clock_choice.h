/* The cheapest clock that resolves an interval, among the rows of a result's main table. */
#pragma once

#include "results/analysis/run.h"

enum { CLOCK_CHOICES = 3 };
/* The longest first. */
extern const double clock_choice_intervals_ns[CLOCK_CHOICES];

/* How a clock suits an interval, the best first. */
enum fit {
    FIT_RESOLVES,
    FIT_COST_UNPROVED, /* its step is within the interval, and a reading may or may not be */
    FIT_STEP_UNPROVED,
    FIT_BACKWARDS,
    FIT_TOO_SLOW,
    FIT_TOO_COARSE,
    FIT_NO_CLOCK,
};

struct clock_choice {
    double interval_ns;
    enum fit fit;
    const struct row *row;    /* the clock, or the one that came nearest; NULL for FIT_NO_CLOCK */
    const struct row *detour; /* if `row` does not resolve it, one that does by another path */
    bool may_be_beaten;       /* a rival's cost is an upper bound, and may really be lower */
};

/* Whether the result has rows of the clocks suite, or what only that suite measures. */
bool clock_choice_applies(const struct run *run);
/* Whether it tells elapsed time and cannot be set. */
bool clock_choice_considers(const struct row *row);
struct clock_choice clock_choice_for(const struct run *run, double interval_ns);
