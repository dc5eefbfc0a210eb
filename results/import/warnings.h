/* What import has to say about lines. One that concerns many lines is given once, with them all. */
#pragma once

#include "util/strings.h"

/* Zeroed means none. */
struct import_warnings {
    GHashTable *lines; /* for each text, a GArray of line numbers */
};

void warnings_add(struct import_warnings *warnings, size_t line, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
/* Adds them to `messages` in the order of their lines, as "NAME:LINE: text", and frees them. */
void warnings_finish(struct import_warnings *warnings, const char *name, struct strings *messages);
