#include "harness/pairs.h"

#include "util/memory.h"

enum { MOST_FULLY_PAIRED = 8 };

static void add(struct cpu_pairs *pairs, int one, int other)
{
    *APPEND(pairs->items, pairs->count) = (struct cpu_pair){MIN(one, other), MAX(one, other)};
}

/* Gives the CPU that stands for the part, or NO_CPU if it has none of `cpus`. */
static int join_part(hwloc_obj_t part, hwloc_const_bitmap_t cpus, struct cpu_pairs *pairs)
{
    if (part->type == HWLOC_OBJ_PU)
        return hwloc_bitmap_isset(cpus, part->os_index) ? (int)part->os_index : NO_CPU;
    int first = NO_CPU;
    for (unsigned i = 0; i < part->arity; i++) {
        const int cpu = join_part(part->children[i], cpus, pairs);
        if (first == NO_CPU)
            first = cpu;
        else if (cpu != NO_CPU)
            add(pairs, first, cpu);
    }
    return first;
}

struct cpu_pairs pairs_choose(hwloc_topology_t hwloc, hwloc_const_bitmap_t cpus)
{
    struct cpu_pairs pairs = {0};
    if (hwloc_bitmap_weight(cpus) > MOST_FULLY_PAIRED) {
        join_part(hwloc_get_root_obj(hwloc), cpus, &pairs);
        return pairs;
    }
    for (int one = hwloc_bitmap_first(cpus); one >= 0; one = hwloc_bitmap_next(cpus, one))
        for (int other = one; (other = hwloc_bitmap_next(cpus, other)) >= 0;)
            add(&pairs, one, other);
    return pairs;
}
