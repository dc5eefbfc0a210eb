/* The record of the kernel: its build, boot options and mitigations, and what hooks into it. */
#pragma once

#include "results/result.h"

void kernel_record(struct result *result);
void kernel_record_mitigations(struct result *result);
void kernel_record_hooks(struct result *result);
