/* Reading and removing folders, below util/folder.h and util/stage.h. */
#pragma once

#include "util/strings.h"

/* Adds a folder's names, sorted, without "." and "..". False has set fail_message(). */
bool tree_list(const char *path, bool hidden_too, struct strings *names);
/* With all that is in it, following no link. False has set errno, and no message. */
bool tree_remove(const char *path);
