/* The CPUs that this process may use, by hwloc. CPU numbers are the kernel's. */
#pragma once

#include <hwloc.h>
#include <stdbool.h>
#include <stdint.h>

#include "harness/kinds.h"

enum { NO_CPU = -1 };

struct topology {
    hwloc_topology_t hwloc; /* all the CPUs that the cgroup permits, isolated ones too */
    hwloc_bitmap_t allowed; /* those in the affinity that the process started with */
    hwloc_bitmap_t named;   /* the cores of the others that --cpu names */
    struct kinds kinds;
    bool is_flat; /* sysfs shows no topology, so each CPU is taken for a core */
};

struct cpus {
    uint32_t *ids;
    size_t count;
};

bool topology_load(struct topology *topology);
void topology_free(struct topology *topology);

hwloc_const_bitmap_t topology_permitted(const struct topology *topology);
/* The permitted hardware threads of the CPU's core. */
hwloc_const_bitmap_t topology_core_of(const struct topology *topology, uint32_t cpu);

static inline int topology_kind_of(const struct topology *topology, uint32_t cpu)
{
    return topology->kinds.of_cpu[cpu].kind;
}

/* The fastest kind that has an allowed CPU. */
int topology_best_kind(const struct topology *topology);

/*
 * The allowed CPUs of a kind: one of each core first, then their siblings. Returns the number of
 * cores. CPU 0 takes most housekeeping, so its core comes last.
 */
size_t topology_spread(const struct topology *topology, int kind, struct cpus *cpus);
/* Another allowed hardware thread of the CPU's core, or NO_CPU. */
int topology_sibling(const struct topology *topology, uint32_t cpu);

/* Binds this process, and so the workers it starts, to one CPU; NO_CPU frees it again. */
bool topology_bind(const struct topology *topology, int cpu);
bool topology_check_binding(const struct topology *topology, pid_t process, uint32_t cpu);

/* Such as "2 packages, 2 NUMA nodes, 4 cores, 8 threads"; "" for a flat one. */
char *topology_describe(const struct topology *topology);
/* Such as "0-3,8". */
char *topology_list_text(hwloc_const_bitmap_t set);
