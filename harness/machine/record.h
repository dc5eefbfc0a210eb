/* The record of the machine, in a form that is safe to publish. */
#pragma once

#include "harness/topology.h"
#include "results/result.h"

void record_machine(const struct topology *topology, uint32_t cpu, struct result *result);
/* The watchdog can switch it at any time, so it is recorded before and after. */
void record_clocksource(struct result *result, const char *key);
