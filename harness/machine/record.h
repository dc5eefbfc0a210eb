/* The record of the machine, in a form that is safe to publish. */
#pragma once

#include "harness/topology.h"
#include "results/result.h"

void record_machine(const struct topology *topology, uint32_t cpu, struct result *result);
/* What can change during a run: the clocksource, by its watchdog, and the kernel's taints. */
void record_afterwards(struct result *result);
/* What only explains costs, and so is left out of a probe: audit, hooks and the configuration. */
void record_after_timing(struct result *result);
