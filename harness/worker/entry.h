/* Observes whether a call makes a system call. */
#pragma once

#include "harness/worker/protocol.h"
#include "workloads/call.h"

/* Works in children, which set the workload up for themselves and alone take a filter. */
enum probed_entry entry_probe(const struct call *call);
