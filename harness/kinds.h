/*
 * The kinds of core in a chip. hwloc's own kinds also part cores that differ only in their top
 * clock, as favoured cores do, and need a backend that moves the process over every CPU.
 */
#pragma once

#include <hwloc.h>
#include <stdint.h>

struct cpu_kind {
    int kind;
    uint32_t pmu_type; /* of the CPU's own PMU, on a chip that has several; else 0 */
};

/* Kinds run from the slowest cores to the fastest; a uniform chip has the one kind 0. */
struct kinds {
    struct cpu_kind *of_cpu; /* by CPU number; the caller frees this */
    int count;
};

/* From the sysfs below `root`, which is "" for this machine's. */
struct kinds kinds_read(const char *root, hwloc_const_bitmap_t cpus);
