/* Which CPUs hold their clocks against each other. */
#pragma once

#include "harness/topology.h"

struct cpu_pair {
    uint32_t cpu, other_cpu;
};

struct cpu_pairs {
    struct cpu_pair *items;
    size_t count;
};

/*
 * Every pair of a few CPUs. Of more, a tree that joins them all: within each package, NUMA node,
 * cache and core, the first part is paired with each other part.
 */
struct cpu_pairs pairs_choose(hwloc_topology_t hwloc, hwloc_const_bitmap_t cpus);
