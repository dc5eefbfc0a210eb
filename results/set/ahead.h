/* Loads the rows of several results at once, since parsing takes most of a fleet's time. */
#pragma once

#include "results/set/group.h"

/*
 * Loads the summaries of those results of the groups that have none yet. One that fails is left
 * without rows, so that the caller meets its error in turn.
 */
void ahead_load(const struct subset *groups, size_t count);
