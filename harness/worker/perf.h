/* Opens a perf event in whichever form this kernel and PMU take. */
#pragma once

#include <stdbool.h>

#include "harness/worker/protocol.h"

/* For this thread, which runs on `cpu`. Gives a descriptor or -1, and fills in how it went. */
int perf_open(const struct wire_event *event, uint32_t cpu, bool inherit, struct wire_count *count);
