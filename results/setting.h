/* The meta keys that describe a machine: what differs between two results, and which ones pool. */
#pragma once

#include "results/result.h"

/* The part of the machine that a key describes, in the order in which they are shown. */
enum aspect {
    ASPECT_CPU,
    ASPECT_KERNEL,
    ASPECT_OPTIONS,
    ASPECT_CLOCKSOURCE,
    ASPECT_MITIGATION,
    ASPECT_PROCESS,
    ASPECT_LIBC,
    ASPECT_TOOL,
};

/* An absent value is "". */
struct setting_change {
    enum aspect aspect;
    const char *key;  /* as in meta.csv */
    const char *name; /* for people: "microcode", "spectre_v2" */
    const char *base, *new;
};

struct setting_changes {
    struct setting_change *items; /* the caller frees this */
    size_t count;
};

/* A new mitigation file is a change. What an imported result does not record is none. */
struct setting_changes setting_changes(const struct result *base, const struct result *new);
/* The name for people of a key that describes the machine, or NULL for any other key. */
const char *setting_name(const char *key);
/* Whether two values of a key mean the same: a reworded mitigation does. */
bool setting_same(const char *key, const char *a, const char *b);

bool setting_same_cpu(const struct result *a, const struct result *b);
/* False when either does not say: a result without a boot hash counts as a boot of its own. */
bool setting_same_boot(const struct result *a, const struct result *b);
/* The key that keeps two results from pooling as boots of one configuration, or NULL. */
const char *setting_pooling_obstacle(const struct result *a, const struct result *b);
