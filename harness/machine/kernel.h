/* The record of the kernel: its build, boot options and mitigations. */
#pragma once

#include "results/result.h"

void kernel_record(struct result *result);
void kernel_record_mitigations(struct result *result);
