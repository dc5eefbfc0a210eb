/* Which counts of instructions may be set against each other. */
#pragma once

#include "results/result.h"
#include "util/strings.h"

/*
 * The key of meta.csv by which two results' counts of this row are unlike, or NULL. The CPU model
 * chooses the kernel's code, QEMU what counts as an instruction, and the worker has the loop.
 */
const char *counts_unlike(const struct result *a, const struct result *b, const struct key *key);
/* Adds each such key that `keys` lacks. */
void counts_add_unlike(struct strings *keys, const struct result *a, const struct result *b,
                       const struct key *key);
/* Such a key for any row that either may have, or NULL. */
const char *counts_unlike_anywhere(const struct result *a, const struct result *b);
