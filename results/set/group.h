/*
 * Grouping and ordering a set. A side of a comparison is its boots, a fleet is two sets by host,
 * and a report has a set by CPU model and then by configuration.
 */
#pragma once

#include "results/set/load.h"

/* Some results of a set. The array is owned, and the results are borrowed. */
struct subset {
    const struct result **results;
    size_t count;
};

/* `g_auto(auto_partition)` frees it. */
typedef struct partition {
    struct subset *groups;
    size_t count;
} auto_partition;

enum grouping {
    BY_HOST,          /* ordered by name, and within a host by folder */
    BY_BOOT,          /* ordered by boot hash */
    BY_CPU_MODEL,     /* in the order of first appearance */
    BY_CONFIGURATION, /* likewise: the results that pool */
};

/* All of them, or those that are no stand-in for an absent host. */
struct subset set_all(const struct set *set);
struct subset set_present(struct subset subset);
struct partition set_group(struct subset subset, enum grouping by);
/* Leaves out the groups after the first `most`, which also bounds the time for each result. */
struct partition set_first_groups(struct subset subset, enum grouping by, size_t most);
void set_partition_free(struct partition *partition);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(auto_partition, set_partition_free)
