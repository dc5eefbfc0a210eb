/* The time for which the host did not run a guest's CPUs, which CPU time need not leave out. */
#pragma once

#include "harness/topology.h"

/* The steal column of /proc/stat's `text`, summed over `cpus`, in seconds; NAN if it has none. */
double steal_seconds(const char *text, hwloc_const_bitmap_t cpus);
