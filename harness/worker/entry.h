/* Observes whether a call makes a system call. */
#pragma once

#include "harness/worker/protocol.h"
#include "workloads/call.h"

/* A sandbox or an emulator may accept the filter and ignore it. Two controls, run once, tell. */
bool entry_is_observable(void);
/* Works in children, which set the workload up for themselves and alone take a filter. */
enum probed_entry entry_probe(const struct call *call);
