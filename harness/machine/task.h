/* What the workers inherit from the driver's task. */
#pragma once

#include "results/result.h"

void task_record(struct result *result);
