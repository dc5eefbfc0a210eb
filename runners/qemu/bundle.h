/*
 * A bundle is a list of named byte strings behind a length and a checksum. The host sends the guest
 * its job in one, and the guest answers with another. Both sides are little-endian.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Zeroed means empty. `size` is a multiple of 8; `bytes` is the caller's to free. */
struct bundle {
    char *bytes;
    size_t size;
};

/* Points into a bundle. A terminator follows `data`, so text can be used in place. */
struct bundle_entry {
    const char *name;
    const char *data;
    size_t size;
};

void bundle_add(struct bundle *bundle, const char *name, const void *data, size_t size);
void bundle_add_text(struct bundle *bundle, const char *name, const char *text);
/* Comes after the last addition. */
void bundle_seal(struct bundle *bundle);

/* Whether `bytes` start as a bundle does, whole or not. */
bool bundle_is_present(const char *bytes, size_t room);
/* Copies the bundle that `bytes` start with. A cut or damaged one sets fail_message(). */
bool bundle_read(struct bundle *bundle, const char *bytes, size_t room);
/* Steps from a zeroed `entry` through all of them. */
bool bundle_next(const struct bundle *bundle, struct bundle_entry *entry);
/* The first entry of that name, or "". */
const char *bundle_text(const struct bundle *bundle, const char *name);
