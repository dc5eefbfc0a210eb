/* A set by setup, which is one machine with one kernel and method, and by how that was booted. */
#pragma once

#include "results/mitigations/posture.h"
#include "results/set/group.h"

/* The results of a setup that differ in nothing but their labels. */
struct booted {
    struct subset results;
    struct posture posture;
    size_t boots;
    const char *name; /* the boot options that not all states share, or "defaults" */
};

struct setup {
    struct booted *states;
    size_t count;
    const struct booted *defaults; /* the state whose options switch off least */
    const struct booted
        *all_off;       /* of those with mitigations=off, the one with least on; or NULL */
    bool is_experiment; /* its states differ in mitigations, or in their options */
};

/* `g_auto(auto_setups)` frees it. */
typedef struct setups {
    struct setup *items; /* in the order of first appearance */
    size_t count;
} auto_setups;

struct setups setups_of(const struct set *set);
void setups_free(struct setups *setups);
/* What makes two setups two, such as "kernel". */
const char *setup_difference(const struct setup *a, const struct setup *b);

static inline const struct result *setup_result(const struct setup *setup)
{
    return setup->defaults->posture.result;
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(auto_setups, setups_free)
