/* Folders. Functions that return false have set fail_message(), unless noted. */
#pragma once

#include "util/strings.h"

/* Follows links, and sets no message. */
bool folder_exists(const char *path);
/* Adds a folder's names, sorted, without those that start with a dot. */
bool folder_list(const char *path, struct strings *names);
/* With the folders above it. */
bool folder_make(const char *path);
/* With all that is in it. */
bool folder_remove(const char *path);

/* A folder that appears whole or not at all: fill `temporary`, then publish or discard it. */
struct staged_folder {
    char *target;
    char *temporary;
};

/* Fails unless `target` is new or empty. */
bool folder_stage(struct staged_folder *staged, const char *target);
/* Whether folder_stage() would succeed. Leaves no file, so a long job can ask before it starts. */
bool folder_can_stage(const char *target);
/* Never replaces a folder that has contents; then the files stay where fail_message() says. */
bool folder_publish(struct staged_folder *staged);
/* Removes what is still staged; harmless after folder_publish() and on a zeroed struct. */
void folder_discard(struct staged_folder *staged);
