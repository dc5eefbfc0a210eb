/* Whether the machine is a guest, and whose. */
#pragma once

#include "results/result.h"

enum virtuality { VIRTUAL_UNKNOWN, VIRTUAL_NO, VIRTUAL_YES };

struct hypervisor {
    enum virtuality virtuality;
    const char *name; /* NULL if there is none, or it does not name itself */
};

/* For CPUs without CPUID: what the firmware says in the /sys and /proc below `root`. */
struct hypervisor hypervisor_by_firmware(const char *root);
void hypervisor_record(struct result *result);
