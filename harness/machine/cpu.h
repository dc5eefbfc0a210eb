/* The record of the CPU that is measured. */
#pragma once

#include "harness/topology.h"
#include "results/result.h"

void cpu_record(const struct topology *topology, uint32_t cpu, struct result *result);
