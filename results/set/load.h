/* A set of results, as the commands take them from folders. False has set fail_message(). */
#pragma once

#include "results/store/read.h"

/* Zeroed means empty. */
struct set {
    struct result *results;
    size_t count;
    GHashTable *folders;  /* their real paths */
    bool in_host_folders; /* a result lies below a given path, in a folder named after its host */
};

/* Adds `path` if it is a result, else every result below it. One that the set has is left out. */
bool set_load(struct set *set, const char *path, enum result_parts parts);
/* The same with what the playbook leaves: each result's verify.ktap, and the hosts that failed. */
bool set_load_hosts(struct set *set, const char *path);
void set_free(struct set *set);
