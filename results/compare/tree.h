/* Everything below BASE or NEW: results, and what the fleet playbook leaves beside them. */
#ifndef RESULTS_COMPARE_TREE_H
#define RESULTS_COMPARE_TREE_H

#include "results/model.h"

/* A folder that holds a result, or that should have. */
struct tree_entry {
    struct result result; /* empty when `absence` is set */
    char *host;           /* "" when the result names none */
    char *absence;        /* why the host has no result, or NULL */
    char *verify_failure; /* what verify.ktap reports, or NULL */
    bool in_host_folder;  /* it lies below the tree's root, in a folder named after its host */
};

struct tree {
    struct tree_entry *entries;
    size_t count;
};

bool tree_load(const char *path, struct tree *tree);
void tree_free(struct tree *tree);

#endif
