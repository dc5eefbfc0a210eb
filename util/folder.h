/* Folders. Functions that return false have set fail_message(), unless noted. */
#pragma once

#include <stdio.h>

#include "util/strings.h"

/* Follows links, and sets no message. */
bool folder_exists(const char *path);
/* Adds a folder's names, sorted, without those that start with a dot. */
bool folder_list(const char *path, struct strings *names);
/* With the folders above it. */
bool folder_make(const char *path);
/* With all that is in it. */
bool folder_remove(const char *path);

/* Returns false, with fail_message() set, to have what it wrote into `folder` removed. */
typedef bool folder_filler(const char *folder, void *context);

/*
 * Makes `target`, which must be new or empty, appear whole or not at all: `fill` writes into a
 * hidden folder, which is then renamed. If only that fails, fail_message() says where the files
 * are. With no `fill` it tries the steps before and leaves no file, so a long job can ask in
 * advance.
 */
bool folder_write(const char *target, folder_filler *fill, void *context);
/* A nameless file on the disk that will hold `target`, since /tmp may be memory. NULL fails. */
FILE *folder_scratch_beside(const char *target);
