/* A set of results, as the commands take them from folders. False has set fail_message(). */
#pragma once

#include "results/store/read.h"

/* Zeroed means empty. */
struct set {
    struct result *results;
    size_t count;
    GHashTable *folders;  /* their real paths */
    bool in_host_folders; /* tree_load() found a result below a folder named after its host */
};

/* Adds every result at or below `path`. One that the set has is left out. */
bool set_load(struct set *set, const char *path, enum result_parts parts);
void set_free(struct set *set);
