/* The kernel's audit subsystem, which adds to every system call of a task that has a context. */
#pragma once

#include "results/result.h"

/* Needs the records of the kernel, the container and the task. */
void auditing_record(struct result *result);
