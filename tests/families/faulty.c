/* A family that the worker must refuse, for the fault that FAMILY_FAULT names. */
#include <stdlib.h>
#include <string.h>

#include "workloads/workload.h"

TIMED_LOOP(empty_loop, 0)

static const struct workload workload = {.loops = {empty_loop}};
static struct workload_case cases[] = {{"faulty", &workload, 0, {.suite = SUITE_CALLS}}, {0}};

struct family faulty_family = {WORKLOAD_VERSION, .cases = cases};

static __attribute__((constructor)) void plant_fault(void)
{
    const char *fault = getenv("FAMILY_FAULT") ?: "";
    if (strcmp(fault, "version") == 0)
        faulty_family.version++;
    if (strcmp(fault, "name") == 0)
        cases->name = "getpid";
    if (strcmp(fault, "suite") == 0)
        cases->traits.suite = SUITE_UNKNOWN;
}
