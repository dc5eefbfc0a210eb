/*
 * A bundle is a list of named byte strings behind a length and a checksum. The host sends the guest
 * its job in one, and the guest answers with another. Both sides are little-endian. In memory it
 * is a GString, whose length is a multiple of 8.
 */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Points into a bundle. A terminator follows `data`, so text can be used in place. */
struct bundle_entry {
    const char *name;
    const char *data;
    size_t size;
};

GString *bundle_new(void);
void bundle_add(GString *bundle, const char *name, const void *data, size_t size);
void bundle_add_text(GString *bundle, const char *name, const char *text);
/* Comes after the last addition. */
void bundle_seal(GString *bundle);

/* Whether `bytes` start as a bundle does, whole or not. */
bool bundle_is_present(const char *bytes, size_t room);
/* Becomes the bundle that `bytes` start with. A cut or damaged one sets fail_message(). */
bool bundle_read(GString *bundle, const char *bytes, size_t room);
/* Steps from a zeroed `entry` through all of them. */
bool bundle_next(const GString *bundle, struct bundle_entry *entry);
/* The first entry of that name, or "". */
const char *bundle_text(const GString *bundle, const char *name);
