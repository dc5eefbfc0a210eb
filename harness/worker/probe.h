/* Finds out whether each row works, whether it enters the kernel, and roughly what it costs. */
#pragma once

#include "harness/worker/protocol.h"
#include "workloads/call.h"

void probe_job(void);
/* Whether a call makes a system call, seen in children that set it up anew and take a filter. */
enum probed_entry probe_entry(const struct call *call);
/* A sandbox or an emulator may accept the filter and ignore it. Two controls, run once, tell. */
bool probe_is_possible(void);
