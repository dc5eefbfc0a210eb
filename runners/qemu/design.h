/* All that must stay the same throughout an experiment, as lines of "NAME\tVALUE". */
#pragma once

#include "results/analysis/side.h"
#include "runners/qemu/guest.h"

/* `files` are the digests that initramfs_write() gave. Paths and secrets appear as digests only. */
void design_of_pairs(const struct guest guests[SIDES], const struct strings *files,
                     struct strings *lines);
void design_of_sweep(const struct guest *guest, const struct strings *files, struct strings *lines);
