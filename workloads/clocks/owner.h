/* A thread or process that is there to own a CPU-time clock. It sleeps until it is told to run. */
#pragma once

#include "workloads/workload.h"

/* Operations of a workload. The first two make the owner's clock the call's argument. */
struct obstacle owner_start_thread(struct call *call);
struct obstacle owner_start_process(struct call *call);
bool owner_run(const struct call *call, uint32_t cpu);
void owner_stop(struct call *call);
