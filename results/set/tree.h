/* A side of a comparison as its folders have it: results, and every trace of trouble among them. */
#pragma once

#include "results/set/load.h"

/*
 * Loads the meta of every result below `path` into an empty set; store_load_rows() has the rest. A
 * result gets the traces of its folder, of those above it, and of runs beside it that left no
 * result. A host without any result gets a stand-in. False has set fail_message().
 */
bool tree_load(struct set *set, const char *path);
