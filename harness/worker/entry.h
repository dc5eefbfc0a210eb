/* Observes whether a call makes a system call. */
#ifndef HARNESS_WORKER_ENTRY_H
#define HARNESS_WORKER_ENTRY_H

#include "harness/worker/protocol.h"
#include "workloads/case.h"

/* Works in child processes, so the caller stays free of filters. */
enum probed_entry probe_entry(const struct call *call);

#endif
