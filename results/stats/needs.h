/* When a row has been measured enough, so that a run can go on until all have. */
#pragma once

#include "results/stats/series.h"

enum need {
    NEED_WORKERS = 1,
    NEED_LONG_VISITS = 2,
    NEED_PROOF = 4,     /* its mean seems to have risen, so those come before other rows' */
    NEED_PRECISION = 8, /* more workers too, but no verdict waits for them */
};

/*
 * The set of enum need, as of the series' latest estimate: what it lacks for a verdict at the
 * default margin, and for an interval within `precision` of its cost, unless that is 0.
 */
unsigned needs_of(const struct series *series, double precision);
/* Whether the interval of its cycles, or without those of its ns, is that narrow. */
bool needs_precision_met(const struct figures *figures, double precision);
