/* The labels of a post's results: what the text settles, and else one that claims nothing. */
#pragma once

#include "results/import/blocks.h"

/* Adds one label for each column of each block, in order, and a warning for each neutral one. */
void labels_make(const struct figure_blocks *blocks, const char *name, struct strings *labels,
                 struct import_warnings *warnings);
