/* Goes through a post: each line is read as figures, reported, or taken as their context. */
#pragma once

#include "results/import/blocks.h"

/* Free `blocks` either way. On false, fail_message() has `name`, the line and the cause. */
bool reading_find_blocks(const struct post *post, const char *name, struct figure_blocks *blocks,
                         struct import_warnings *warnings);
