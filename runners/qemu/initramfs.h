/*
 * Builds the guest's only file system. Programs and libraries keep the paths they have on the host,
 * as do the working directory and the loader's cache, so that every look-up ends as it does here.
 */
#pragma once

#include <stdio.h>

#include "runners/qemu/guest.h"

/*
 * Writes all that the guest runs to `file`. `digests`, unless NULL, gets "SHA-256 NAME" for each
 * program, library and file of the user's. False has set fail_message().
 */
bool initramfs_write(const struct guest *guest, FILE *file, struct strings *digests);
