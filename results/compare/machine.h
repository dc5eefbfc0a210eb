/* What differs between the machines of two results, and which results are boots of one setup. */
#ifndef RESULTS_COMPARE_MACHINE_H
#define RESULTS_COMPARE_MACHINE_H

#include "results/model.h"

/* The part of the machine that a meta key describes, in the order in which they are shown. */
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

/* Borrows from both results. An absent value is "". */
struct difference {
    enum aspect aspect;
    const char *key;  /* as in meta.csv */
    const char *name; /* for people: "microcode", "spectre_v2" */
    const char *base, *new;
};

struct differences {
    struct difference *items; /* the caller frees this */
    size_t count;
};

/* A new mitigation file is a difference. What an imported result does not record is none. */
struct differences machine_differences(const struct result *base, const struct result *new);

/* The name for people of a meta key that describes the machine, or NULL for any other key. */
const char *setting_name(const char *key);
/* Whether two values of a meta key mean the same: a reworded mitigation does. */
bool same_setting(const char *key, const char *a, const char *b);

bool same_cpu_model(const struct result *a, const struct result *b);

/* The meta key that keeps two results from pooling as boots of one configuration, or NULL. */
const char *pooling_obstacle(const struct result *a, const struct result *b);
/* False when either does not say: a result without a boot hash counts as a boot of its own. */
bool same_boot(const struct result *a, const struct result *b);

#endif
