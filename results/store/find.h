/* Finding the results below a folder. */
#pragma once

#include "util/strings.h"

/* Adds `path` if it is a result, else every result below it, sorted. Finding none is an error. */
bool store_find(const char *path, struct strings *folders);
