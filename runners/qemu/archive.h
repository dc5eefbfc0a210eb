/* Writes the cpio format that the kernel unpacks at boot. Device nodes in it need no root. */
#pragma once

#include <stdio.h>

#include "util/strings.h"

/* Paths are absolute. Folders above them are added as needed, and a repeated path is left out. */
struct archive {
    FILE *file; /* write errors stay in the stream */
    struct strings paths;
    struct strings *digests; /* if set, gets "SHA-256 NAME" for each file that is copied */
};

struct archive_member {
    unsigned mode;
    unsigned major, minor; /* of a device */
    const char *bytes;     /* of a file */
    size_t size;
};

void archive_add(struct archive *archive, const char *path, struct archive_member member);
/* Follows links. */
bool archive_add_copy(struct archive *archive, const char *path, const char *source);
/* Writes the trailer and frees the archive, but leaves its file open. */
void archive_finish(struct archive *archive);
