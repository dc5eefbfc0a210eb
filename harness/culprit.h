/* Tells what a plug-in did to a worker that ended without a word. */
#pragma once

#include "harness/job.h"

/* Adds the plug-in's part to the text of the worker's ending, or puts it in that text's place. */
void culprit_explain(const struct wire_progress *progress, struct ending *ending);
