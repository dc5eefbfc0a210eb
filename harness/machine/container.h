/* What stands between the process and the machine: a sandbox, a container, namespaces. */
#pragma once

#include "results/result.h"

/* Needs the record of the kernel. */
void container_record(struct result *result);
