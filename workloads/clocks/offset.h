/* How far a clock's reading lies from the kernel's own. */
#pragma once

#include "workloads/workload.h"

double offset_seconds(const struct call *call);
