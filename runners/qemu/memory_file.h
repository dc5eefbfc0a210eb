/* A file in memory that child processes inherit and open by its path. Nothing is left on disk. */
#ifndef RUNNERS_QEMU_MEMORY_FILE_H
#define RUNNERS_QEMU_MEMORY_FILE_H

#include <stdbool.h>

struct memory_file {
    int descriptor;
    char path[32]; /* valid in this process and its children */
};

bool memory_file_open(struct memory_file *file);
/* Harmless after a failed memory_file_open() and on a zeroed struct. */
void memory_file_close(struct memory_file *file);

#endif
