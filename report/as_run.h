/* What a row's calls took by the wall clock, and what set that above its undisturbed figure. */
#pragma once

#include "results/result.h"

enum delay {
    DELAY_TASK,
    DELAY_STEAL,
    DELAY_INTERRUPTS,
    DELAY_SIBLING, /* all that slowed the core itself, a lower clock speed included */
    DELAY_STALLS,  /* the call's own */
    DELAYS
};

/* The mean time of a call, or NAN. `row` may be NULL. */
double as_run_ns(const struct row *row);
/* Whether that is inferred from other figures, since the result does not record it. */
bool as_run_is_inferred(const struct row *row);
/* By what share it exceeds the row's figure, if that is enough to show; else 0. */
double as_run_excess(const struct row *row);
/* The share of the run's time that the host stole, or NAN. */
double as_run_steal(const struct result *result);
/* Of an adaptive row that has an excess: the time per call lost to each delay. They sum to it. */
void as_run_delays(const struct result *result, const struct row *row, double ns[DELAYS]);
