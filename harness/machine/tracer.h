/* Whether a tracer, such as strace -f, follows the driver into its workers. */
#pragma once

#include "results/result.h"

/* Call it before and after a run: a tracer that was seen either time stays on record. */
void tracer_record(struct result *result);
