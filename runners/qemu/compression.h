/* The ways in which Linux compresses its images. Each is undone by its standard program. */
#pragma once

#include <glib.h>
#include <stdbool.h>

struct compression {
    const char *name, *magic;
    size_t magic_size;
    const char *program, *package;
    int warning_status; /* with which the program exits when its output is whole; else 0 */
};

/* By the first bytes; NULL if they are of none. */
const struct compression *compression_of(GBytes *bytes);
/* Gives NULL and sets fail_message() if the program is missing or refuses the data. */
GBytes *compression_undo(const struct compression *compression, GBytes *packed);
