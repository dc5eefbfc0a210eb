/* The library of the condition preload=FILE. The worker loads it, in harness/worker/handshake.c. */
#pragma once

#include "results/result.h"

struct preload {
    const char *path; /* absolute; NULL if there is no library */
    const char *name; /* as a row's condition shows it */
    const char *sha256;
};

/* Both have set fail_message() if they are false. */
bool preload_read(const char *file, struct preload *preload);
bool preload_record(const struct preload *preload, struct result *result);
