/* Observes whether a call makes a system call. */
#ifndef HARNESS_WORKER_ENTRY_H
#define HARNESS_WORKER_ENTRY_H

#include "harness/worker/protocol.h"
#include "workloads/call.h"

/* Works in children, which set the workload up for themselves and alone take a filter. */
enum probed_entry entry_probe(const struct call *call);

#endif
