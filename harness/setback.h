/* What a run loses to the world outside: workers, whose work is done again, and time. */
#pragma once

#include "harness/launch.h"
#include "results/result.h"

struct setbacks {
    size_t lost_workers;
    const char *first_cause;
    double lost_s, seen_s; /* `seen_s` is the clock's latest reading */
};

/* Starts the clock. False has set fail_message(). */
bool setback_start(struct setbacks *setbacks);
/* As harness_seconds(), less the time that went to stops and to workers that ended badly. */
double setback_clock(struct setbacks *setbacks);
/*
 * Counts the worker as lost, and is true, unless such an ending has come too many times to be
 * chance. `pardons` is how many were given so far to whatever the ending is blamed on.
 */
bool setback_pardon(struct setbacks *setbacks, unsigned *pardons, const struct ending *ending);
/*
 * As launch_worker(), but starts again a worker that was disturbed, or that was lost outside any
 * row, for as long as that is pardoned.
 */
bool setback_launch(struct setbacks *setbacks, const struct launch *launch, struct ending *ending);
/* Records and says how many workers were lost. */
void setback_report(const struct setbacks *setbacks, struct result *result);
