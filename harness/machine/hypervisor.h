/* Whether the machine is a guest, and whose. */
#pragma once

#include "results/result.h"

void hypervisor_record(struct result *result);
