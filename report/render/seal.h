/* The checksum that each file of a report carries, by which a later report knows it as its own. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum seal {
    SEAL_NONE,   /* also of a copy under another name */
    SEAL_BROKEN, /* the file was edited */
    SEAL_INTACT,
};

/* Adds one to a PNG, a file of gnuplot's, or one that takes XML comments. False has set
 * fail_message(). */
bool seal_file(const char *path);
/* That of a file with this base name and these bytes. */
enum seal seal_check(const char *name, const char *bytes, size_t size);

/*
 * An image that gnuplot draws anew has no seal, so its script notes what it draws. Noting comes
 * before sealing; false has set fail_message().
 */
bool seal_note_drawn(const char *script_path, const char *image_path);
bool seal_is_drawn_by(const char *script, const char *name, const char *bytes, size_t size);

enum { SEAL_LARGEST_FILE = 1 << 30 };
