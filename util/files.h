/* Files and folders. Functions that return false or NULL have set failure(), unless noted. */
#ifndef UTIL_FILES_H
#define UTIL_FILES_H

#include <stdbool.h>
#include <stdio.h>

#include "util/text.h"

char *path_join(const char *folder, const char *name);
const char *base_name(const char *path);
bool is_folder(const char *path);
bool is_file(const char *path);

/* The whole file with a terminator after it; `size` may be NULL. More than `limit` is an error. */
char *read_file(const char *path, size_t limit, size_t *size);
/* A trimmed /proc or /sys file; "" when it cannot be read, since any of them may be absent. */
char *read_setting(const char *format, ...) PRINTF_LIKE(1, 2);
/* Adds a folder's names, sorted, without those that start with a dot. */
bool list_folder(const char *path, struct strings *names);

FILE *create_file(const char *path);
/* Flushes, syncs and closes, and reports any write that failed since create_file(). */
bool close_file(FILE *file, const char *path);

/* A nameless file in memory, closed on exec; -1 on failure. */
int scratch_descriptor(void);

bool make_folders(const char *path);
bool remove_tree(const char *path);

/* A folder that appears whole or not at all: fill `temporary`, then publish or discard it. */
struct staged_folder {
    char *target;
    char *temporary;
};

/* Fails unless `target` is new or empty. */
bool stage_folder(struct staged_folder *staged, const char *target);
/* Never replaces a folder that has contents; then the files stay where failure() says. */
bool publish_folder(struct staged_folder *staged);
/* Removes what is still staged; harmless after publish_folder() and on a zeroed struct. */
void discard_folder(struct staged_folder *staged);

/* The running program's path. */
char *own_path(void);
/* A file shipped with the driver: beside it in the build tree, or in ../libexec/vdsobench. */
char *find_companion(const char *name);

#endif
