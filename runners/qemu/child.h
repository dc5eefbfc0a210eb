/* Programs that `boot` starts, and the nameless files it shares with them. */
#ifndef RUNNERS_QEMU_CHILD_H
#define RUNNERS_QEMU_CHILD_H

#include "util/strings.h"

/* A file in memory, which children inherit and which nothing can leave behind. */
struct memory_file {
    int descriptor;
    char path[32]; /* valid in this process and its children */
};

bool memory_file_open(struct memory_file *file);
/* Harmless after a failed memory_file_open() and on a zeroed struct. */
void memory_file_close(struct memory_file *file);

/*
 * Runs `words` to its end with no input, and gives its wait status. It is false, with
 * fail_message() set, when the program cannot start, outlasts `seconds` (0: no limit) or is
 * interrupted. The program never outlives the caller.
 */
bool run_child(const struct strings *words, const struct memory_file *output,
               const struct memory_file *errors, double seconds, int *status);

/* "exited with 3" or "was killed by signal 9 (Killed)"; lasts until the next call. */
const char *describe_status(int status);

#endif
