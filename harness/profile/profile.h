/* The user's own seccomp profile: the JSON of Docker, Podman and OCI, or exported BPF. */
#pragma once

#include <linux/filter.h>
#include <stdbool.h>

#include "util/strings.h"

struct profile {
    struct sock_fprog program;
    char *sha256;         /* of the file */
    struct strings notes; /* what in the file has no effect, as it has none under a runtime */
    bool is_json;
};

/* False has set fail_message(), which names the file. profile_free() follows either way. */
bool profile_read(const char *path, struct profile *profile);
void profile_free(struct profile *profile);
/* Reads each path once, and keeps it as long as the driver runs. NULL has set fail_message(). */
const struct profile *profile_of(const char *path);
/* Whether profile_of() has read that path, and found BPF. */
bool profile_was_bpf(const char *path);
