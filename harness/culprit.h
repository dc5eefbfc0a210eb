/* Tells what a plug-in did to a worker that ended without a word. */
#pragma once

#include <stdbool.h>
#include <sys/types.h>

#include "harness/job.h"

/*
 * For a worker whose channel has closed: whether it ends by itself within a second, as it does
 * unless the plug-in closed the channel. It is left to be reaped.
 */
bool culprit_has_ended(pid_t worker);
/* Adds the plug-in's part to the text of the worker's ending, or puts it in that text's place. */
void culprit_explain(const struct wire_progress *progress, struct ending *ending);
