/* Which lines between figures may be captions of those above, and so cannot head those below. */
#pragma once

#include "results/import/blocks.h"

/* Gives a set for captions_include(), to be freed with g_hash_table_unref(). */
GHashTable *captions_find(const struct figure_blocks *blocks);
bool captions_include(GHashTable *captions, const struct heading *heading);
