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
/* The first of STEM, STEM-2, STEM-3, ... that does not exist. */
const char *folder_free_name(const char *stem);

/* Returns false, with fail_message() set, to have what it wrote into `folder` removed. */
typedef bool folder_filler(const char *folder, void *context);

/*
 * Fills `target`, which must be new or empty, with all the files or none: `fill` writes into a
 * stage, and they are then moved. If it was taken meanwhile, they are kept in a hidden folder that
 * fail_message() names. With no `fill` it checks `target` and leaves no file: ask before the job.
 */
bool folder_write(const char *target, folder_filler *fill, void *context);
/*
 * The same, but if `target` was taken the files go to a free name beside it, and fail_message()
 * says so. Gives the name that they have, or NULL.
 */
const char *folder_write_or_number(const char *target, folder_filler *fill, void *context);
/* A nameless file on the disk that will hold `target`, since /tmp may be memory. NULL fails. */
FILE *folder_scratch_beside(const char *target);
