/* The library of the condition preload=FILE. The worker loads it, in harness/worker/handshake.c. */
#pragma once

#include "results/result.h"

struct preload {
    const char *path; /* absolute; NULL if there is no library */
    const char *name; /* as a row's condition shows it */
    const char *sha256;
};

/* False has set fail_message(). */
bool preload_read(const char *file, const char *name, struct preload *preload);
void preload_record(const struct preload *preload, struct result *result);
