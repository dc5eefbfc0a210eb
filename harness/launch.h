/* Runs one worker to its end, directly or through a wrapper. */
#pragma once

#include "harness/job.h"

/* Whether the ending may as well come from outside as from the worker. */
static inline bool launch_was_lost(const struct ending *ending)
{
    return ending->kind == ENDED_HUNG || ending->kind == ENDED_KILLED;
}

/* False when the driver itself failed or was interrupted. It leaves no worker that can be killed.
 */
bool launch_worker(const struct launch *launch, struct ending *ending);
/* False, with fail_message() set, for a worker that cannot be used at all. */
bool launch_ended_well(const char *program, const struct ending *ending);
