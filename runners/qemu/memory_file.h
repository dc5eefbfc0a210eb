/* A file in memory that child processes inherit and open by its path. Nothing is left on disk. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct memory_file {
    int descriptor;
    char path[32]; /* valid in this process and its children */
} auto_memory_file;

bool memory_file_open(struct memory_file *file);
/* Harmless after a failed memory_file_open() and on a zeroed struct. */
void memory_file_close(struct memory_file *file);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(auto_memory_file, memory_file_close)
