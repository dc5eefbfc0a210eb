/* A kernel file, brought into the form that every QEMU can load. */
#pragma once

#include <stdbool.h>
#include <stdio.h>

struct kernel {
    const char *architecture; /* as guest.c names it, if it is a guest's; NULL if not known */
    FILE *unpacked;           /* a file_shared(); NULL if QEMU is to load the file itself */
    bool has_boot_options;    /* a unified kernel image's own, which QEMU does not pass on */
    const char *sha256;       /* of the file, if it is held */
};

/*
 * Sets fail_message() if the file is no kernel, is damaged, or cannot be unpacked. One that is
 * `held` stays in memory, so that a build which replaces the file changes no later boot.
 */
bool kernel_open(const char *path, bool held, struct kernel *kernel);
