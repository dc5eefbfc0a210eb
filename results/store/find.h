/* Finding the results below a folder. False has set fail_message(). */
#pragma once

#include "util/strings.h"

/* An experiment's folder has this record, and keeps the boots that do not count in this folder. */
#define EXPERIMENT_RECORD "experiment.txt"
#define EXPERIMENT_ASIDE "aside"

struct found_folder {
    char *path;
    size_t parent; /* its index, which is lower; the root's is its own, 0 */
    struct strings names;
    bool is_result;
    const char *damage; /* under `tolerant`: why it is incomplete or unreadable; else NULL */
};

/* Zeroed means empty; `g_auto(auto_found)` frees it. */
typedef struct found_folders {
    struct found_folder *items;
    size_t count;
    bool tolerant; /* set by the caller: a damaged folder below the path is no error */
} auto_found;

/* Lists `path` and every folder below it, once each. An incomplete result is an error. */
bool find_folders(const char *path, struct found_folders *found);
void find_free(struct found_folders *found);
/* The error for a tree that has none. */
bool find_no_result(const char *path);

/* Adds the results among those, sorted. Finding none is an error. */
bool store_find(const char *path, struct strings *folders);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(auto_found, find_free)
